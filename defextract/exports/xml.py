"""What the XML formats share."""

from typing import Any

from lxml import builder, etree

LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def maker(namespace: str | None = None, **prefixes: str) -> Any:
    return builder.ElementMaker(namespace=namespace, nsmap=prefixes or (namespace and {None: namespace}))


def xml_text(root: etree._Element) -> str:
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="unicode", pretty_print=True)
