"""What Word and PowerPoint files share: their package, and SmartArt."""

import io
import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

import regex
from lxml import etree

from defextract import limits
from defextract.files import check_length
from defextract.readers.fonts import font_marks, from_symbol
from defextract.readers.formulas import formula_runs, office_math
from defextract.readers.structure import LINE_BREAK, LOWERED, RAISED, Paragraph, paragraph
from defextract.readers.xml import local_name, parse_xml
from defextract.text.document import Run

# Strict Open XML is the same format under other namespaces.
_STRICT = regex.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_TAG = regex.compile(rb"<[^<>]*+>")


def usual_package(archive: ZipFile, name: str) -> io.BytesIO:
    """The package in the usual namespaces, without the links to missing parts on which the libraries would stop.

    Pictures are left empty, as nothing reads them.
    """
    names, stream = {member.lower() for member in archive.namelist()}, io.BytesIO()
    with ZipFile(stream, "w") as copy:
        for member in dict.fromkeys(archive.namelist()):
            data = archive.read(member) if member.endswith((".xml", ".rels")) else b""
            if len(data) > limits.TEXT_CHARACTERS:
                check_length(_TAG.sub(b"", data).decode(errors="replace"), name)
            data = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", data)
            copy.writestr(member, _linked(data, member, names, name) if member.endswith(".rels") else data)
    return stream


def _linked(data: bytes, member: str, names: set[str], name: str) -> bytes:
    links, folder = parse_xml(data, name), posixpath.dirname(posixpath.dirname(member))
    for link in list(links):
        targets = {
            posixpath.normpath(posixpath.join("/", folder, t))[1:].lower()
            for t in (link.get("Target", ""), unquote(link.get("Target", "")))
        }
        is_needed = link.get("Type", "").endswith(("/slide", "/officeDocument"))
        if link.get("TargetMode") != "External" and targets.isdisjoint(names) and not is_needed:
            links.remove(link)
    return etree.tostring(links)


def drawing_runs(element: Any, page: int | None = None) -> Iterator[Run]:
    """The runs of a paragraph of DrawingML, the text of slides and diagrams."""
    for child in element:
        match local_name(child):
            case "br":
                yield LINE_BREAK
            case "r" | "fld":
                yield _drawing_run(child)._replace(page=page)
            case "oMath" | "oMathPara":
                yield from (run._replace(page=page) for run in formula_runs(office_math(child)))
            case "m" | "AlternateContent" | "Choice":
                yield from drawing_runs(child, page)


def _drawing_run(run: Any) -> Run:
    found = run.find("{*}rPr")
    settings, text = {} if found is None else found.attrib, run.findtext("{*}t") or ""
    font = next((latin.get("typeface", "") for latin in run.iterfind("{*}rPr/{*}latin")), "")
    baseline = float(settings.get("baseline", "0").rstrip("%"))
    switches = {
        "bold": settings.get("b") in ("1", "true"),
        "italic": settings.get("i") in ("1", "true"),
        "smallcaps": settings.get("cap") == "small",
        RAISED: baseline > 0,
        LOWERED: baseline < 0,
    }
    has_symbols = any(symbol.get("typeface") == "Symbol" for symbol in run.iterfind("{*}rPr/{*}sym"))
    text = from_symbol(text, whole=font == "Symbol") if has_symbols or font == "Symbol" else text
    return Run(text, font_marks(font).union(mark for mark, on in switches.items() if on))


def smart_art(frame: Any, part: Callable[[str], Any], page: int | None = None) -> Iterator[Paragraph]:
    """The texts of the diagrams in an element, as a nested list. `part` gives a linked part by its id."""
    for link in frame.iter("{*}relIds"):
        data = parse_xml(
            part(next(value for key, value in link.attrib.items() if key.endswith("}dm"))).blob, "SmartArt"
        )
        points, children = {point.get("modelId"): point for point in data.iter("{*}pt")}, defaultdict(list)
        for tie in sorted(data.iter("{*}cxn"), key=lambda tie: int(tie.get("srcOrd", 0))):
            if tie.get("type", "parOf") == "parOf":
                children[tie.get("srcId")].append(tie.get("destId"))
        below = {child for group in children.values() for child in group}
        stack = [(key, 0) for key in reversed(points) if key not in below]
        while stack:
            key, level = stack.pop()
            if (point := points.pop(key, None)) is not None:
                for text in point.iterfind("{*}t/{*}p"):
                    yield from paragraph(drawing_runs(text, page), "item", level)
                stack += [(child, level + 1) for child in reversed(children[key])]
