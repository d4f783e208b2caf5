"""Plots for notebooks. Each draws on `ax`, or on a new figure, and returns the axes."""

from collections.abc import Sequence
from typing import Any

from sklearn.metrics import precision_recall_curve

from defextract.corpora import Corpus
from defextract.errors import InputError, import_extra
from defextract.evaluation import Size
from defextract.model.loading import as_model
from defextract.scoring import score

__all__ = ["fitness", "precision_recall", "sizes", "weights"]


def _axes(ax: Any, size: tuple[float, float] = (6, 3.5), **labels: str) -> Any:
    ax = ax or import_extra("matplotlib.pyplot", "notebook").subplots(figsize=size, layout="constrained")[1]
    ax.set(**labels)
    return ax


def fitness(trained: Any, stage: str = "GP", ax: Any = None) -> Any:
    """Best and mean fitness by generation: of one run, or of a model's "GP" or "GA" runs end to end."""
    history = getattr(trained, "model_", trained).history
    runs = (
        [item.generations for item in history if item.name == stage]
        if history and hasattr(history[0], "name")
        else [history]
    )
    if not (generations := [generation for run in runs for generation in run]):
        raise InputError(f"there is no {stage} history to plot; a model keeps it only until it is saved and loaded")
    ax = _axes(ax, xlabel="Generation" + f" ({len(runs)} runs, end to end)" * (len(runs) > 1), ylabel="Fitness")
    ax.plot([generation.best for generation in generations], label="best")
    ax.plot([generation.mean for generation in generations], label="mean")
    ax.legend()
    return ax


def precision_recall(model: Any, corpus: Corpus, ax: Any = None, label: str | None = None) -> Any:
    """The curve over all thresholds, with a dot at the model's own."""
    margins = (model if hasattr(model, "decision_function") else as_model(model)).decision_function(corpus.sentences)
    precision, recall, _ = precision_recall_curve(corpus.labels, margins)
    ax = _axes(ax, xlabel="Recall", ylabel="Precision")
    (line,) = ax.plot(recall, precision, drawstyle="steps-post", label=label)
    chosen = score(corpus.labels, margins >= 0)
    ax.plot(chosen.recall, chosen.precision, "o", color=line.get_color())
    ax.set(xlim=(0, 1.02), ylim=(0, 1.02))
    if label:
        ax.legend()
    return ax


def weights(model: Any, top: int = 20, ax: Any = None) -> Any:
    """The strongest rules' weights."""
    strongest = sorted(as_model(model).rules, key=lambda weighted: -abs(weighted.weight))[:top]
    strongest.sort(key=lambda weighted: weighted.weight)
    ax = _axes(ax, (8, 1 + 0.25 * len(strongest)), xlabel="Weight")
    ax.barh(
        range(len(strongest)),
        [w.weight for w in strongest],
        color=["C0" if w.weight > 0 else "C3" for w in strongest],
    )
    names = [text if len(text := str(w.rule)) <= 50 else text[:49] + "…" for w in strongest]
    ax.set_yticks(range(len(names)), names, parse_math=False, family="monospace", fontsize=8)
    return ax


def sizes(table: Sequence[Size], ax: Any = None) -> Any:
    """The result of `size_table`: the number of rules against F1."""
    ax = _axes(ax, xlabel="Rules", ylabel="Held-out F1", xscale="log")
    ax.plot([size.rules for size in table], [size.scores.f for size in table], "o-")
    ax.set_xticks([size.rules for size in table], [str(size.rules) for size in table])
    ax.set_xticks([], minor=True)
    return ax
