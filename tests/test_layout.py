"""The package's imports point one way."""

import ast
from graphlib import TopologicalSorter

from conftest import ROOT


def imports_of(path):
    """Those inside functions and under TYPE_CHECKING count too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("defextract"):
            for alias in node.names:
                inner = ROOT.joinpath(*node.module.split("."), alias.name)
                is_module = inner.is_dir() or inner.with_suffix(".py").exists()
                yield f"{node.module}.{alias.name}" if is_module else node.module


def test_no_modules_and_no_packages_import_each_other():
    modules, packages = {}, {}
    for path in (ROOT / "defextract").rglob("*.py"):
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        modules[name] = set(imports_of(path))
        if name != "defextract":
            own = name.split(".")[1]
            packages.setdefault(own, set()).update(
                {other.split(".")[1] for other in modules[name] if "." in other} - {own}
            )
    order = list(TopologicalSorter(packages).static_order())  # It raises on a circle.
    assert order.index("text") < order.index("exports") < order.index("glossary") < order.index("cli")
    assert set(TopologicalSorter(modules).static_order()) == set(modules)
