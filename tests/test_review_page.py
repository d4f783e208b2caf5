"""The review page, in a real browser."""

import json
import os
import shutil

import pytest
from conftest import LESSON, ROOT, TIDE, cli
from test_exports import HOSTILE as AWKWARD
from test_exports import entry

import defextract
from defextract import Glossary, extract_files, read_decisions

HOSTILE = "A payload is a </script><img src=x onerror=\"document.title='taken'\"> <!-- {script} string of text."
TEXT = LESSON.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium won't start as root with its sandbox.
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, chromium_sandbox=not is_root)


@pytest.fixture
def visit(browser, tmp_path):
    """Write a page for a glossary, and go to it in one tab."""
    page, faults = browser.new_context(offline=True).new_page(), []
    page.set_default_timeout(10_000)
    page.on("pageerror", faults.append)
    page.on("request", lambda request: ".html" in request.url or faults.append(request.url))

    def visit(glossary, name="review.html", **options):
        defextract.write_review_page(glossary, tmp_path / name, **options)
        page.goto("about:blank")
        page.goto((tmp_path / name).as_uri())
        return page

    yield visit
    page.context.close()
    assert not faults


@pytest.fixture(scope="module")
def lesson():
    return extract_files(LESSON, top=25)


@pytest.fixture
def page(visit, lesson):
    return visit(lesson)


def card(page, term):
    return page.locator(f'article[aria-label^="{term}," i]').first


def terms(page):
    return [field.input_value() for field in page.locator("article:visible .term").all()]


def downloaded(page, action, folder):
    with page.expect_download() as download:
        action()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def saved(page, folder):
    return downloaded(page, lambda: page.click("#save"), folder)


def work(path):
    return {
        i.found_term.lower(): (i.state, i.entry.term, i.entry.definition)
        for i in read_decisions(path).items
        if i.state != "undecided"
    }


def test_reviewing_by_keyboard_and_mouse_survives_a_reload(page, tmp_path):
    names = terms(page)
    page.keyboard.type("are")  # Accept the first, reject the second, edit the third.
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("a rare edit")
    page.keyboard.press("Shift+Tab")
    page.keyboard.type("rare term")
    page.keyboard.press("Escape")
    page.keyboard.type("a")
    page.locator(".accept").nth(5).click()
    page.reload()
    assert page.inner_text("#counts") == "3 accepted, 1 rejected, 21 undecided"
    path = saved(page, tmp_path)
    assert path.name == "lesson-decisions.json" and "Saved" in page.inner_text("#notice")
    glossary = read_decisions(path).glossary()
    assert [entry.term for entry in glossary] == [names[0], "rare term", names[5]]
    assert glossary[1].definition == "a rare edit"

    page.evaluate("localStorage.clear()")
    page.reload()
    assert page.inner_text("#counts").startswith("0 accepted")
    page.set_input_files("#file", path)
    page.locator("#counts", has_text="3 accepted, 1 rejected").wait_for()


def test_adding_a_term_from_selected_words(page, tmp_path):
    page.keyboard.type("nbay of fundy\n")
    sentence = card(page, "bay of fundy").locator(".sentence")
    sentence.evaluate("node => getSelection().setBaseAndExtent(node.lastChild, 1, node.lastChild, 40)")
    card(page, "bay of fundy").get_by_role("button", name="Use", exact=True).click()
    card(page, "bay of fundy").locator(".accept").click()
    page.reload()
    (added,) = read_decisions(saved(page, tmp_path)).glossary()
    assert str(added) == "bay of fundy: the tidal range can pass fifteen metres"
    assert (
        defextract.read_document(LESSON).text[added.source.start : added.source.end].split() == added.sentence.split()
    )
    assert str(added.source) == "lesson.md, Tides"


def test_any_sentence_can_be_the_definition(page, tmp_path):
    spit = card(page, "spit")
    spit.locator(".sentences summary").click()
    spit.locator(".sentence").first.wait_for()
    assert spit.locator(".sentence").count() == 3
    spit.locator(".sentences input").fill("better surf")
    spit.get_by_role("button", name="Use", exact=True).click()
    spit.locator(".accept").click()
    (item,) = (item for item in read_decisions(saved(page, tmp_path)).items if item.state == "accepted")
    assert (item.entry.definition[:12], item.entry.source.heading, item.site) == ("A long fetch", "Waves", None)


@pytest.mark.parametrize(("choice", "format"), [("xml", "moodle"), ("anki.txt", "anki"), ("csv", "csv")])
def test_a_download_is_the_librarys_export(visit, tmp_path, choice, format):
    page = visit(
        Glossary([*AWKWARD, entry("information technology", "work with\tcomputers", "IT"), entry("CAFÉ", "a bar")])
    )
    for button in page.locator(".accept").all():
        button.click()
    assert page.locator(".status", has_text="another card has this term").count() == 2
    ours = downloaded(page, lambda: page.select_option("#export", choice), tmp_path).read_bytes().decode()
    assert ours == read_decisions(saved(page, tmp_path)).glossary().export(format)


REBUILDS = {
    "renamed": {"other.md": TEXT},
    "moved": {"elsewhere/lesson.md": TEXT},
    "reworded": {
        "lesson.md": TEXT.replace("regular rise", "steady rise")
        .replace("Erosion refers to", "Some")
        .replace("Stand on", "Sit on")
    },
    "second lesson": {"lesson.md": TEXT, "a.md": f"{TIDE} A dune is a ridge of sand that the wind has built."},
}


@pytest.mark.parametrize("way", ["storage", "--decisions", "open"])
@pytest.mark.parametrize("rebuild", REBUILDS)
def test_decisions_outlive_a_rebuild(visit, write, tmp_path, rebuild, way):
    page = visit(extract_files(write("first/lesson.md", TEXT), top=15))
    card(page, "tide").locator(".definition").fill("the sea's breath")
    for number in range(15):
        page.locator(".reject" if terms(page)[number] in ("Swash", "Fetch") else ".accept").nth(number).click()
    before = work(path := saved(page, tmp_path).rename(tmp_path / "before.json"))
    if way != "storage":
        page.evaluate("localStorage.clear()")
    files = [write(f"second/{name}", text) for name, text in REBUILDS[rebuild].items()]
    page = visit(extract_files(files, top=15), "again.html", decisions=path if way == "--decisions" else None)
    if way == "open":
        page.set_input_files("#file", path)
        page.locator("#notice", has_text="Took 15").wait_for()
    assert len(before) == 15 and work(saved(page, tmp_path)) == before
    if rebuild == "reworded":
        assert card(page, "tide").locator(".status").inner_text() == "its source has changed"
        assert "steady rise" in card(page, "tide").locator(".alternatives").inner_text()
        assert card(page, "erosion").locator(".status").inner_text() in ("no longer found", "its source has changed")
    if rebuild == "second lesson" and way != "storage":
        assert card(page, "dune").locator(".status").inner_text() == "new"


def test_the_command_carries_decisions(write, tmp_path):
    old = ROOT / "tests/stored/decisions-1.json"
    assert cli("review", write("a.txt", TIDE), "--decisions", old, "-o", tmp_path / "r.html").returncode == 0
    assert "the daily rise and fall of the sea" in (tmp_path / "r.html").read_text()


def test_opening_a_file_asks_before_it_overwrites_or_mixes(page, visit, tmp_path):
    card(page, "tide").locator(".accept").click()
    path = saved(page, tmp_path)
    card(page, "tide").locator(".reject").click()
    for answer, state in (("dismiss", "rejected"), ("accept", "accepted")):
        page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
        page.set_input_files("#file", path)
        page.locator("#notice", has_text="newer ones stay" if answer == "dismiss" else "Took 1").wait_for()
        assert card(page, "tide").get_attribute("class") == state
    page = visit(defextract.extract("A lever is a bar that turns on a pivot."), "other.html")
    assert page.inner_text("#counts") == "0 accepted, 0 rejected, 1 undecided"
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.set_input_files("#file", path)
    page.locator("#notice", has_text="was not opened").wait_for()
    assert terms(page) == ["lever"]


def test_the_last_releases_decisions_open_from_a_file_and_from_storage(visit, lesson, tmp_path):
    page = visit(defextract.extract(f"{TIDE} Rain is a nuisance on a walk.")[:1])
    page.set_input_files("#file", ROOT / "tests/stored/decisions-1.json")
    page.locator("#counts", has_text="1 accepted, 1 rejected").wait_for()
    assert work(saved(page, tmp_path)) == work(ROOT / "tests/stored/decisions-1.json")

    spit = lesson["spit"]
    old = {
        ("spit", spit.sentence): {"decision": "accepted", "term": "sand spit", "definition": "a finger of sand"},
        ("surf", "A long fetch builds large waves"): {"decision": "accepted", "term": "surf", "definition": "foam"},
        ("lever", "A lever is a bar."): {"decision": "accepted", "term": "lever", "definition": "a bar"},
    }
    for names, value in old.items():
        key = "defextract:" + json.dumps([str(LESSON), *names], separators=(",", ":"))
        page.evaluate("([key, value]) => localStorage.setItem(key, value)", [key, json.dumps(value)])
    assert work(saved(visit(lesson), tmp_path)) == {
        "spit": ("accepted", "sand spit", "a finger of sand"),
        "surf": ("accepted", "surf", "foam"),
    }


def test_no_key_or_click_changes_what_is_out_of_sight(page):
    page.evaluate("scrollTo(0, 2000)")
    page.keyboard.type("a")
    assert page.inner_text("#counts").startswith("0 accepted")
    page.keyboard.type("a")
    assert 0 < page.locator("article.accepted").bounding_box()["y"] < 720
    page.select_option("#filter", "undecided")
    page.locator("article:visible .accept").first.dblclick()
    assert page.inner_text("#counts").startswith("2 accepted")


def test_one_undo_for_decisions_and_typing(page):
    first, second = terms(page)[:2]
    page.keyboard.type("tnew name")
    page.keyboard.press("Escape")
    page.keyboard.type("at")
    page.keyboard.press("ControlOrMeta+z")
    assert (terms(page)[:2], page.inner_text("#counts")[:10]) == (["new name", second], "0 accepted")
    page.click("#undo")
    page.reload()
    assert terms(page)[:2] == [first, second]


def test_search_puts_terms_first_and_survives_a_reload(page):
    page.evaluate("scrollTo(0, 900)")
    page.fill("#search", "wave")
    page.fill("#search", "tide")
    page.select_option("#filter", "undecided")
    assert page.evaluate("scrollY") == 0
    page.reload()
    named = ["tide" in term.lower() for term in terms(page)]
    assert named == sorted(named, reverse=True) and not all(named)
    assert page.inner_text("#matches").startswith(f"{sum(named)} by term, {len(named) - sum(named)} by text")
    assert page.input_value("#filter") == "undecided"


def test_a_blank_field_leads_to_its_card(page):
    last = page.locator("article").last
    last.locator(".definition").fill(" ")
    last.locator(".accept").click()
    page.select_option("#filter", "rejected")
    page.click("#save")
    assert "needs a term and a definition" in page.inner_text("#notice")
    assert last.locator(".definition").evaluate("node => node === document.activeElement")


def test_why_highlights_words_and_hostile_text_stays_text(visit, write):
    page = visit(extract_files([LESSON, write("<b>.txt", HOSTILE)], top=40), title="</title><i>")
    assert "called" in " ".join(card(page, "tidal range").locator(".why mark").all_text_contents())
    assert card(page, "payload").locator(".context").inner_text() == HOSTILE
    page.fill("#search", "onerror")
    assert (page.title(), page.locator("img, i, b").count()) == ("</title><i>", 0)


def test_the_page_and_the_html_export_fit_a_phone(page, tmp_path):
    page.set_viewport_size({"width": 360, "height": 740})
    page.evaluate("scrollTo(0, 3000)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert 600 < page.locator("#save").bounding_box()["y"] < 700
    Glossary([entry("x" * 90, "y" * 200)]).save(tmp_path / "g.html")
    page.goto((tmp_path / "g.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_state_needs_no_drawing(page):
    script = """() => {
      const entry = (term) => ({ decision: "undecided", term, definition: "d", sentence: `${term} is d.` });
      const [before, after] = [["Tides", "reef"], ["tide", "dune"]].map((names) => new Review(names.map(entry), []));
      before.cards.forEach((card) => before.change(card, { decision: "accepted" }));
      after.open(before.cards.map((card) => recordOf(before.record(card))), false);
      const carried = after.shown.map((card) => [card.term, card.decision, card.status]);
      after.undo();
      return [carried, after.shown.map((card) => card.decision)];
    }"""
    carried = [["Tides", "accepted", ""], ["dune", "undecided", "new"], ["reef", "accepted", "gone"]]
    assert page.evaluate(script) == [carried, ["undecided", "undecided"]]
