import json
import os
import shutil
from dataclasses import replace

import pytest
from conftest import LESSON, cli

import defextract
from defextract import Decisions, InputError, extract_files, read_decisions

HOSTILE = "A payload is a </script><img src=x onerror=\"document.title='taken'\"> <!-- {script} string of text."


def test_decisions_feed_exports_and_later_runs(tmp_path):
    found = extract_files(LESSON)
    edited = replace(found["spit"], definition="a finger of sand")
    Decisions.of(accepted=[edited], rejected=[found["tide"]]).save(path := tmp_path / "d.json")
    assert cli("export", path, "--format", "markdown").stdout.endswith("\n\n- **spit** (spits): a finger of sand\n")
    entries = json.loads(cli("extract", LESSON, "--decisions", path, "--format", "json").stdout)
    assert entries[0]["definition"] == "a finger of sand"
    assert {entry["term"] for entry in entries} == {entry.term for entry in found} - {"tide"}


def test_learning_moves_scores_toward_the_decisions(tmp_path):
    found = extract_files(LESSON, top=20)
    rejected = [found["swash"], found["backwash"]]
    Decisions.of(accepted=[found["erosion"], found["fetch"]], rejected=rejected).save(tmp_path / "d.json")
    assert cli("learn", tmp_path / "d.json", "-o", tmp_path / "m.json").returncode == 0
    after = extract_files(LESSON, top=20, model=tmp_path / "m.json")
    assert after["swash"].score < found["swash"].score and after["erosion"].score > found["erosion"].score
    with pytest.raises(InputError, match="nothing to learn"):
        defextract.learn(Decisions.of())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"version": 3, "entries": []}, "newer"),
        ({"version": 1, "entries": [{"decision": "maybe"}]}, 'entry 1: "decision" must be one of'),
        (
            {"version": 1, "entries": [{"decision": "accepted", "term": "a", "definition": " "}]},
            "needs a term and a definition",
        ),
    ],
)
def test_malformed_decisions_are_named(write, content, message):
    with pytest.raises(InputError, match=message):
        read_decisions(write("d.json", json.dumps({"format": "defextract-review", **content})))


@pytest.fixture
def page(write, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (browser := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    cli(
        "review",
        LESSON,
        write("<b>.txt", HOSTILE),
        "-o",
        tmp_path / "review.html",
        "--top",
        25,
        "--title",
        "</title><i>",
    )
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium won't start as root with its sandbox.
    with playwright.sync_playwright() as driver:
        page = (
            driver.chromium.launch(executable_path=browser, chromium_sandbox=not is_root)
            .new_context(offline=True)
            .new_page()
        )
        faults = []
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.endswith("review.html") or faults.append(request.url))
        page.goto((tmp_path / "review.html").as_uri())
        yield page
        assert not faults


def saved(page, path):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(path)
    return read_decisions(path)


def test_reviewing_by_keyboard_and_mouse_survives_a_reload(page, tmp_path):
    terms = [field.input_value() for field in page.locator(".term").all()]
    page.keyboard.type("are")  # Accept the first, reject the second, edit the third.
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("a rare edit")
    page.keyboard.press("Escape")
    page.keyboard.type("a")
    page.locator(".accept").nth(5).click()
    page.reload()
    assert page.inner_text("#counts") == "3 accepted, 1 rejected, 21 undecided"
    glossary = saved(page, tmp_path / "d.json").glossary()
    assert [entry.term for entry in glossary] == [terms[0], terms[2], terms[5]]
    assert glossary[1].definition == "a rare edit"

    page.evaluate("localStorage.clear()")
    page.reload()
    assert page.inner_text("#counts").startswith("0 accepted")
    page.set_input_files("#file", tmp_path / "d.json")
    page.locator("#counts", has_text="3 accepted, 1 rejected").wait_for()


def test_search_and_hostile_text(page):
    page.keyboard.type("/payload onerror")
    card = page.locator("article:visible").first
    assert card.locator(".term").input_value() == "payload"
    assert card.locator(".context").inner_text() == HOSTILE
    assert card.locator("summary").inner_text().startswith("Why: ")
    assert page.locator("article:visible", has_text="estuary").count() == 0
    assert (page.title(), page.locator("img, i, b").count()) == ("</title><i>", 0)


def test_the_page_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
