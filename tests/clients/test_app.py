"""The static page, as a person uses it."""

import io
import json
import re

import chess.pgn
import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from harness import CHECKOUT, HOSTILE, IS_FIREFOX, SIZES, review

SCHOLAR = f'[White "{HOSTILE}"]\n[Black "Bo"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n'
STORE = """const [work, done] = [eval(arguments[0]), arguments[arguments.length - 1]];
indexedDB.open("scacchia").onsuccess = ({ target }) => {
  const transaction = target.result.transaction("records", "readwrite");
  const request = work(transaction.objectStore("records"), arguments[1]);
  transaction.oncomplete = () => done(request?.result);
};"""
only_chromium = pytest.mark.skipif(IS_FIREFOX, reason="needs Chromium's tools")


@pytest.fixture
def visit(page, serve):
    server = serve()

    def visit(section, size="laptop", ready="form"):
        page.resize(size)
        page.driver.get(f"{server.url}#{section}")
        page.find(ready)
        return page

    visit.server = server
    return visit


def stored(page):
    return page.driver.execute_async_script(STORE, "store => store.getAll()", None)


def paste(page, text):
    page.find("textarea").clear()
    page.find("textarea").send_keys(text)
    page.find("form .primary").click()


def exported(page, downloads, button):
    before = set(downloads.glob("*.pgn"))
    page.click(button)
    return page.until(lambda: "".join(path.read_text() for path in set(downloads.glob("*.pgn")) - before))


@pytest.mark.parametrize("size", SIZES)
def test_a_game_is_played_kept_and_reviewed(visit, downloads, size):
    page = visit("play", size)
    page.find("[type=range]").send_keys(Keys.LEFT * 6)
    Select(page.find("[name=clock]")).select_by_visible_text("15+10")
    page.click("Start")
    page.shows("Scacchia (1200)")
    assert page.fits("cg-board", ".scroll", ".controls", ".actions")
    page.drag("e2", "e4")
    page.shows("Black played")
    page.click("Take back")
    page.has("e2 e4", "P.")
    page.tap("f2", "f3")
    page.shows("Black played")
    page.click("Hint")
    page.shows("Try ")
    page.driver.refresh()
    page.has("f2 f3", ".P")
    page.shows("14:5", ".player.white")
    page.click("Resign")
    page.driver.switch_to.alert.accept()
    page.shows("Black wins by resignation")
    game = chess.pgn.read_game(io.StringIO(exported(page, downloads, "PGN")))
    assert (game.headers["Result"], game.next().san(), game.next().clock()) == ("0-1", "f3", 900)
    page.find(".actions .primary").click()
    page.shows("Average loss")


def test_a_game_needs_no_pointer_and_a_flag_falls(visit):
    page = visit("play")
    page.find("[name=clock]").send_keys("1")
    page.press(Keys.TAB, Keys.ENTER)
    page.shows("Your move")
    page.until(lambda: page.press(Keys.TAB) or page.run("return document.activeElement.matches('.typed')"))
    page.press("Ke2", Keys.ENTER)
    assert "not a legal move" in page.find(".typed").get_property("validationMessage")
    page.press(Keys.BACKSPACE * 3, "nf3", Keys.ENTER)
    page.shows("Black played")
    page.press(Keys.LEFT * 2)
    page.has("g1 f3", "N.")
    page.run("const now = performance.now.bind(performance); performance.now = () => now() + 61000")
    page.shows("Black wins by time")


@pytest.mark.parametrize("size", SIZES)
def test_analysis_has_lines_variations_and_special_moves(visit, downloads, size):
    page = visit("analyse", size)
    paste(page, "4k3/1P6/8/8/8/8/8/4K2R w K - 0 1")
    page.until(lambda: len(page.all(".note .line")) == 3 and len(page.all(".cg-shapes line")) == 3)
    assert page.fits("cg-board", ".scroll", ".controls") and int(page.find(".bar").get_attribute("aria-valuenow")) > 80
    page.drag("e1", "g1")
    page.has("f1 g1", "RK")
    page.press(Keys.LEFT)
    page.has("e1 h1", "KR")
    page.tap("b7", "b8")
    assert [button.text for button in page.until(lambda: page.all(".promotion button"))][::3] == ["Queen", "Knight"]
    page.click("Knight")
    page.shows("b8=N", ".variation")
    page.until(lambda: "b8=N" in stored(page)[0]["pgn"])
    page.driver.refresh()
    page.has("b8", "N")
    page.click("Promote")
    assert "1. b8=N ( 1. O-O ) *" in exported(page, downloads, "PGN")
    page.until(lambda: page.find(".note .line .title").click() or True)
    page.shows("K", "[aria-current=true]")


def test_a_promoted_variation_keeps_its_comments(visit, downloads):
    page = visit("analyse")
    paste(page, "1. e4 e5 ( {before} 1... c5 ) {after} *")
    page.find(".variation .move").click()
    page.click("Promote")
    assert "c5 { before } { after } ( 1... e5 )" in exported(page, downloads, "PGN")


def test_a_review_is_the_programs_and_a_failed_mistake_comes_back(visit, tmp_path):
    page, path = visit("review"), tmp_path / "games.pgn"
    path.write_text(f"{SCHOLAR}\n1. e4 Ke7 *\n")
    page.find("[type=file]").send_keys(str(path))
    page.shows("1 game could not be read")
    (ours,) = [record["game"] for record in stored(page) if "game" in record]
    (native,) = json.loads(review(SCHOLAR.encode(), "--json", "-"))["games"]
    for field in ["reason", "loss", "depth"]:
        assert [move[field] for move in ours["moves"]] == [move[field] for move in native["moves"]]
    page.driver.refresh()
    page.find(".list a").click()
    page.shows(HOSTILE)
    page.click("Retry")
    page.click("Black")
    page.tap("g7", "g5")
    page.shows("allows mate")
    page.click("Solution")
    page.click("Play on")
    page.until(lambda: "black to move" in page.find("[role=img]").get_attribute("aria-label"))
    page.click("Practise")
    page.shows("0 positions for today, and 1 for tomorrow")
    page.run("const now = Date.now; window.Date.now = () => now() + 90e6; location.hash = '#play'")
    page.find("form")
    page.click("Practise")
    page.click("Begin")
    page.tap("g7", "g6")
    page.click("Next")
    page.click("Done")
    page.shows("0 positions for today, and 0 for tomorrow")


def test_a_dropped_file_shows_its_progress_and_can_be_stopped(visit):
    page = visit("review")
    drop = """const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([arguments[0]], "many.pgn"));
        dispatchEvent(new DragEvent("drop", { dataTransfer }))"""
    page.until(lambda: page.run(drop, "1. e4 e5 *\n\n" * 900) or page.all("progress"))
    page.until(lambda: re.search(r"[1-9]\d* games? done", page.text()))
    page.click("Stop here")
    page.click("Review")
    page.shows("so far", ".list")


def test_bad_input_gets_its_cause_and_the_page_goes_on(visit, tmp_path):
    page = visit("analyse")
    for text, cause in [
        ("8/8/8/8/8/8/8/7K w - -", "king"),
        ("1. e4 e5 2. Ke3", "Ke3"),
        ('[Variant "xiangqi"]\n*', "only chess"),
    ]:
        paste(page, text)
        page.shows(cause, ".notice")
    page.click("Close")
    page.click("Review")
    for contents, cause in [(bytes(range(256)) * 9, "not text"), (b" " * (9 << 20), "8 MiB"), (b"\n", "no games")]:
        (tmp_path / "bad.pgn").write_bytes(contents)
        page.find("[name=player]")
        page.find("[type=file]").send_keys(str(tmp_path / "bad.pgn"))
        page.shows(cause, ".notice")
    page.click("Close")
    paste(page, "1. e4")
    page.shows("Average loss")


def test_two_tabs_lose_no_move(visit, downloads):
    page = visit("analyse")
    paste(page, "1. e4")
    page.until(lambda: stored(page))
    first, address = page.driver.current_window_handle, page.driver.current_url
    page.driver.switch_to.new_window("tab")
    page.driver.get(address)
    page.find(".typed").send_keys("a3", Keys.ENTER)
    page.until(lambda: "a3" in stored(page)[0]["pgn"])
    page.driver.switch_to.window(first)
    page.find(".typed").send_keys("h3", Keys.ENTER)
    page.shows("kept as a copy")
    page.click("Close")
    page.click("Analyse")
    page.until(lambda: len(page.all(".list li")) == 2)
    assert re.search("a3.*h3", exported(page, downloads, "Export all"), re.DOTALL)


def test_what_the_first_version_stored_still_opens(visit):
    page = visit("practise", ready=".card")
    records = json.loads((CHECKOUT / "tests/fixtures/browser-v1.json").read_text())
    fill = "(store, records) => records.forEach(([key, record]) => store.put(record, key))"
    page.driver.execute_async_script(STORE, fill, records)
    page.driver.refresh()
    page.click("Begin")
    page.shows("Black played Nf6?? here")
    for section, text in [("Play", "Black played"), ("Analyse", "d4"), ("Review", "Nf6??")]:
        page.click(section)
        page.shows(section, "[aria-current=page]")
        page.find(".list a").click()
        page.shows(text, ".panel")
    page.driver.execute_async_script(STORE, fill, [[key, {**record, "version": 2}] for key, record in records])
    page.click("Play")
    page.shows("A newer version")


def test_it_works_offline_after_one_visit(visit):
    page = visit("analyse")
    page.until(lambda: page.run("return navigator.serviceWorker.controller !== null"))
    visit.server.shutdown()
    visit.server.server_close()
    page.driver.get("about:blank")
    visit("analyse")
    paste(page, "")
    page.find(".note .line")


def test_a_full_store_gets_a_message_and_the_game_goes_on(visit, downloads):
    page = visit("play")
    page.run("IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') }")
    page.click("Start")
    page.shows("storage is full")
    page.find(".typed").send_keys("e4", Keys.ENTER)
    page.shows("Black played")
    page.click("Close")
    assert "1. e4" in exported(page, downloads, "PGN")


@only_chromium
@pytest.mark.parametrize(
    ("lack", "message"),
    [("WebAssembly.validate = () => false", "needs WebAssembly with SIMD"), ("delete window.indexedDB", "refuses")],
)
def test_a_browser_that_lacks_something_is_told_so(page, visit, lack, message):
    page.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": lack})
    visit("play", ready="main").shows(message)
    page.click("Practise")
    page.shows("Your mistakes")


@only_chromium
def test_it_follows_the_dark_scheme(visit):
    page = visit("play")
    light = page.find("body").value_of_css_property("background-color")
    dark = {"features": [{"name": "prefers-color-scheme", "value": "dark"}]}
    page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", dark)
    assert page.find("body").value_of_css_property("background-color") != light
