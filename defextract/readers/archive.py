"""The ZIP archives that DOCX, PPTX and EPUB files are."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import BadZipFile, ZipFile

from lxml import etree

from defextract import limits
from defextract.errors import InputError

_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
# What the unpacking and the format libraries raise on a damaged file.
_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    AttributeError,
    RuntimeError,
    etree.LxmlError,
)


@contextmanager
def opened(data: bytes, name: str, kind: str) -> Iterator[ZipFile]:
    """Check the unpacked size, and report any damage met inside the block as this file's."""
    if data.startswith(_OLD_OFFICE_SIGNATURE):
        raise InputError(f"{name}: is encrypted or in an old Office format; save it as {kind} without a password")
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if (size := sum(member.file_size for member in archive.infolist())) > limits.UNPACKED_BYTES:
                raise InputError(
                    f"{name}: unpacks to {size >> 20} MB, past the limit of {limits.UNPACKED_BYTES >> 20} MB"
                )
            yield archive
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{name}: is corrupt or not in the {kind} format ({error})") from error
