"""XML parsing that expands no entity and touches no network."""

from typing import Any

from lxml import etree

from defextract.errors import InputError
from defextract.files import PathLike


def parse_xml(data: bytes, name: PathLike) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name}: not well-formed XML: {error.msg}") from error
    for entity in root.iter(etree.Entity):
        raise InputError(f"{name}, line {entity.sourceline}: the entity {entity.text} is not expanded; write it out")
    return root


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]
