"""What others make of a review: a browser, python-chess and pgn-extract. $SCACCHIA is the program."""

import io
import os
import re
import shutil
import subprocess
from pathlib import Path

import chess.pgn
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

SHARED = Path(__file__).resolve().parents[3] / "shared" / "data" / "pgn"
HOSTILE = "</script><img src=x onerror=alert(1)><!--"
GAMES = f"""[White "{HOSTILE} Ana"]
[Black "Bo"]
[TimeControl "60+0"]

1. e4 {{ <b>bold</b> [%clk 0:00:58] }} e5 {{ [%clk 0:00:51] }} 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxe5+ Nxe5 0-1

[White "Ana"]
[Variant "Chess960"]
[FEN "r3k3/1P1p4/8/4P3/8/8/8/5KR1 b Gq - 0 1"]

1... d5 2. exd6 Kd7 3. O-O Kxd6 4. bxa8=N *
"""


def review(games, *flags):
    command = [os.environ["SCACCHIA"], "review", "-", *flags]
    return subprocess.run(command, input=games, capture_output=True, check=True).stdout.decode()


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ["headless", "disable-gpu", "no-first-run", "disable-background-networking", "window-size=1280,900"]:
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


class Page:
    def __init__(self, driver):
        self.driver = driver

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def open(self, number):
        self.find(f"#games a[href='#{number}']").click()
        WebDriverWait(self.driver, 60).until(lambda _: self.find("#board").is_displayed())

    def press(self, keys):
        ActionChains(self.driver).send_keys(keys).perform()

    def tap(self, *squares):
        for square in squares:
            ActionChains(self.driver).click(self.find(f"[data-square={square}]")).perform()

    def men(self, *squares):
        return "".join(self.find(f"[data-square={square}]").get_attribute("data-man") or "." for square in squares)


@pytest.fixture
def page(browser, tmp_path):
    path = tmp_path / "review.html"
    review(GAMES.encode(), "--nodes", "5000", "--player", "ana", "--html", path)
    browser.get(path.as_uri())
    yield Page(browser)
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_names_and_comments_stay_text(page):
    assert HOSTILE in page.find("#games").text
    assert re.search(r"Ana, 2 games.*%\sopening.*%\sending", page.find("#player").text, re.DOTALL)
    page.open(1)
    page.press(Keys.RIGHT)
    assert page.find(".comment").text == "<b>bold</b>"
    assert page.driver.find_elements(By.TAG_NAME, "img") == []


def test_the_board_steps_by_keys_clicks_and_the_graph_and_flips(page):
    page.open(1)
    page.press(Keys.RIGHT * 2)
    assert page.men("e2", "e4", "e5") == ".Pp" and "9 s" in page.find("#verdict").text
    page.tap("a4")
    assert page.men("e4", "e5") == "P." and page.find("#seconds").is_displayed()
    page.find("#chances").click()
    assert page.find("#moves .current").text.startswith("Nc6")
    page.press("f")
    assert page.find("[data-square=h1]").rect["x"] < page.find("[data-square=a1]").rect["x"]


def test_the_better_move_has_an_arrow_and_its_line_can_be_played(page):
    page.open(1)
    page.press(Keys.END + Keys.LEFT)
    assert page.find("#arrow").get_attribute("data-move") == "h5f7"
    assert "Blunder: misses mate in 1" in page.find("#verdict").text
    page.find("#verdict .best button").click()
    assert page.men("f7", "e5") == "Qp"
    page.press(Keys.LEFT)
    assert page.men("f7", "e5") == "pQ"


def test_a_retry_checks_the_move(page):
    page.open(1)
    page.press(Keys.END + Keys.LEFT)
    page.find("#retry").click()
    page.tap("a2", "a3")
    assert page.find(".answer").text == "a3 is not good enough. Try again."
    page.tap("h5", "f7")
    assert page.find(".answer").text == "Qxf7# is the best move."


def test_special_moves_are_shown_and_the_page_fits_a_phone_in_the_dark(page):
    page.open(2)
    page.press(Keys.RIGHT * 2)
    assert page.men("d5", "d6") == ".P" and not page.find("#time").is_displayed()
    page.press(Keys.END)
    assert page.men("f1", "g1", "a8", "b7") == "RKN."
    light = page.find("body").value_of_css_property("background-color")
    phone = {"width": 360, "height": 740, "deviceScaleFactor": 2, "mobile": True}
    page.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    dark = {"features": [{"name": "prefers-color-scheme", "value": "dark"}]}
    page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", dark)
    assert page.driver.execute_script("return document.documentElement.scrollWidth") <= 360
    assert page.find("body").value_of_css_property("background-color") != light
    page.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def words(node):
    """Those of its comments, which python-chess holds as one string or as a list, by its version."""
    comments = " ".join(node.comments) if hasattr(node, "comments") else node.comment
    return set(re.sub(r"\[%eval .*?]", "", comments).split())


def complaints(pgn):
    command = ["pgn-extract", "-r", "-s", "--allownullmoves"]
    return subprocess.run(command, input=pgn.encode(), capture_output=True, check=True).stderr.count(b"\n")


def games_of(text):
    stream = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


@pytest.mark.parametrize("name", sorted(path.name for path in SHARED.iterdir()))
def test_other_readers_take_the_annotated_games(name):
    original = (SHARED / name).read_bytes()
    annotated = review(original, "--nodes", "50", "--pgn", "-")
    source = original.decode("latin-1" if "latin1" in name else "utf-8-sig")
    for before, after in zip(games_of(source), games_of(annotated), strict=True):
        assert after.errors == [] and dict(before.headers).items() <= dict(after.headers).items()
        for old, new in zip(before.mainline(), after.mainline(), strict=True):
            assert (old.move, old.clock()) == (new.move, new.clock()) and old.nags <= new.nags
            assert words(old) <= words(new)
            assert new.eval() is not None or not new.move or new.board().is_checkmate()
    # One file leaves a mate without its result, and the user's tags are kept.
    assert complaints(annotated) == complaints(source) * (name == "lichess-study-variations.pgn")
