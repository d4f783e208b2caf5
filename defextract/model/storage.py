"""Writing a model file: versioned JSON with the rules as text. docs/rules.md describes it."""

import json
import logging
from typing import TYPE_CHECKING, Any

from defextract.errors import ModelError
from defextract.files import PathLike, write_text
from defextract.model.features import PythonFeature, WeightedRule

if TYPE_CHECKING:
    from defextract.model.model import Model

FORMAT, VERSION = "defextract-model", 1
logger = logging.getLogger(__name__)


def write_model(model: "Model", path: PathLike) -> None:
    stages = [model, *([model.gate] if model.gate else [])]
    functions = {w.rule for stage in stages for w in stage.rules if isinstance(w.rule, PythonFeature)}
    names = sorted(function.name for function in functions)
    if len(set(names)) < len(names):
        raise ModelError(f"{path}: Python features are saved by name, so each needs its own; these have {names}")
    content = {"format": FORMAT, "version": VERSION, **_model_fields(model)}
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")
    if names:
        logger.warning("%s holds only the names of its Python features. %s", path, loading_advice(names))


def loading_advice(names: list[str]) -> str:
    functions = ", ".join(f'"{name}": ...' for name in names)
    return f"Load it with defextract.load(path, functions={{{functions}}})."


def _model_fields(model: "Model") -> dict[str, Any]:
    return {
        "notes": model.notes,
        "unit": model.unit,
        "tagset": model.tagset,
        **({"tags": model.tags} if model.tags else {}),
        "threshold": model.threshold,
        "slope": model.slope,
        "intercept": model.intercept,
        "rules": [_rule_fields(weighted) for weighted in model.rules],
        **({"gate": _model_fields(model.gate)} if model.gate else {}),
    }


def _rule_fields(weighted: WeightedRule) -> dict[str, Any]:
    rule = weighted.rule
    fields = {"function": rule.name} if isinstance(rule, PythonFeature) else {"rule": str(rule)}
    details = {name: getattr(weighted, name) for name in ("weight", "origin", "precision", "coverage", "example")}
    return fields | {name: value for name, value in details.items() if value is not None}
