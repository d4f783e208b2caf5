"""What the XML formats share."""

from typing import Any

from lxml import etree
from lxml.builder import ElementMaker

LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def maker(namespace: str | None = None, **prefixes: str) -> Any:
    default = {None: namespace} if namespace else None
    return ElementMaker(namespace=namespace, nsmap=prefixes or default)


def xml_text(root: etree._Element) -> str:
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="unicode", pretty_print=True)
