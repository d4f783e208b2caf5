"""The tutor's commands: extract, review, export and learn."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

import defextract
from defextract import limits
from defextract.cli import options as o
from defextract.errors import InputError, check_choice
from defextract.exports import FORMATS, format_of
from defextract.files import check_size
from defextract.glossary.glossary import Glossary
from defextract.readers import parse_document


def extract(
    files: o.Files,
    top: Annotated[int | None, Option(min=0, help="The best so many, not those above the threshold.")] = None,
    model: o.ModelName = "english",
    format: o.Format = None,
    output: o.OptionalOutput = None,
    decisions: Annotated[Path | None, Option(help="Apply the decisions that the review page saved.")] = None,
    title: o.Title = "Glossary",
    language: o.Language = "en",
    encoding: o.Encoding = None,
    type: o.Type = None,
    tagger: o.Tagger = None,
    engine: o.Engine = "bits",
    jobs: o.Jobs = 1,
) -> None:
    """Make a glossary from documents."""
    format = _format(format, output, [*files, Path(model), *filter(None, [decisions])])
    decided = decisions and defextract.read_decisions(decisions)
    room = top and top + (len(decided.items) if decided else 0)
    glossary = _glossary(files, room, encoding, type, jobs, model=model, tagger=tagger, engine=engine)
    _deliver(decided.glossary(glossary)[:top] if decided else glossary, format, output, title, language)


def review(
    files: o.Files,
    output: o.Output,
    top: Annotated[int, Option(min=1, help="How many candidates to show.")] = 200,
    model: o.ModelName = "english",
    title: o.Title = "Glossary review",
    encoding: o.Encoding = None,
    type: o.Type = None,
    tagger: o.Tagger = None,
    jobs: o.Jobs = 1,
) -> None:
    """Write a page on which to accept, reject and edit the candidates."""
    o.check_output(output, [*files, Path(model)])
    glossary = _glossary(files, top, encoding, type, jobs, model=model, tagger=tagger)
    defextract.write_review_page(glossary, output, title=title)
    o.tell(f"Wrote {len(glossary)} candidates to {output}. Open it in a browser.")
    raise Exit(bool(glossary.errors))


def export(
    decisions: o.DecisionsFile,
    format: o.Format = None,
    output: o.OptionalOutput = None,
    title: o.Title = "Glossary",
    language: o.Language = "en",
) -> None:
    """Export the entries that were accepted on the review page."""
    format = _format(format, output, [decisions])
    _deliver(defextract.read_decisions(decisions).glossary(), format, output, title, language)


def learn(decisions: o.DecisionsFile, output: o.Output, model: o.ModelName = "english", seed: o.Seed = 0) -> None:
    """Update a model from the review page's decisions."""
    o.check_output(output, [decisions])
    defextract.learn(decisions, model, random_state=seed).save(output)
    o.tell(f"Wrote {output}. Use it with --model.")


def _format(format: str | None, output: Path | None, inputs: list[Path]) -> str:
    o.check_output(output, inputs)
    format = format or (format_of(output) if output else "table")
    check_choice("--format", format, FORMATS)
    return format


def _glossary(
    files: list[Path],
    top: int | None,
    encoding: str | None,
    kind: str | None,
    jobs: int,
    **options: Any,
) -> Glossary:
    if Path("-") in files:
        if len(files) > 1:
            raise InputError("standard input (-) can't be mixed with files")
        name = "standard input"
        data = check_size(sys.stdin.buffer.read(limits.FILE_BYTES + 1), name)
        document = parse_document(data, name, kind or "txt", encoding)
        for warning in document.warnings:
            o.tell(f"defextract: {name}: {warning}")
        return defextract.extract(document, top, **options)
    return defextract.extract_files(
        files, top, encoding=encoding, type=kind, n_jobs=jobs, progress=o.on_terminal(), **options
    )


def _deliver(glossary: Glossary, format: str, output: Path | None, title: str, language: str) -> None:
    if output:
        glossary.save(output, format, title=title, language=language)
        o.tell(f"Wrote {len(glossary)} entries to {output}.")
    else:
        sys.stdout.write(glossary.export(format, title=title, language=language))
    raise Exit(bool(glossary.errors))


COMMANDS = (extract, review, export, learn)
