"""The page that `review --html` writes."""

import pytest
from selenium.webdriver import ActionChains, Keys

from harness import HOSTILE, SIZES, review

GAMES = f"""[White "{HOSTILE} Ana"]
[Black "Bo"]
[TimeControl "60+0"]

1. e4 {{ <b>bold</b> [%clk 0:00:58] }} e5 {{ [%clk 0:00:51] }} 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxe5+ Nxe5 0-1

[White "Ana"]
[Variant "Chess960"]
[FEN "r3k3/1P1p4/8/4P3/8/8/8/5KR1 b Gq - 0 1"]

1... d5 2. exd6 Kd7 3. O-O Kxd6 4. bxa8=N *

[White "Ana"]

1. e4 Ke7 *

[ChapterName "The coach's chapter"]

{{ Before the first move }} 1. e4! ( 1. d4 {{ inside }} d5 ( 1... Nf6 ) ) {{ after the variation }} 1... e5 *

[White "אהרן"]
[Black "בתיה"]

*
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    review(GAMES.encode(), "--nodes", "5000", "--html", folder / "all.html")
    review(GAMES.encode(), "--nodes", "5000", "--player", "ana", "--html", folder / "ana.html")
    review(b'[White "Cy"]\n1. e4 *\n\n' * 80, "--nodes", "10", "--html", folder / "long.html")
    return folder


@pytest.fixture
def show(page, files):
    def show(name, place=""):
        page.driver.get(f"{(files / name).as_uri()}.html#{place}")
        page.find("main")
        return page

    yield show
    assert page.run("return performance.getEntriesByType('resource').filter(entry => !/^data:/.test(entry.name))") == []


def test_the_list_names_everything_and_keeps_text_as_text(show):
    page = show("all")
    for text in [HOSTILE, "The coach's chapter", "no moves", "1 game could not be read", "game 3 (line 13)"]:
        page.shows(text)
    white, black = (name.rect["x"] for name in page.all("li:last-child a bdi"))
    assert white < black
    page.find("[type=search]").send_keys("coach")
    page.until(lambda: len(page.all(".list li")) == 1)
    page = show("ana")
    page.shows("lost", ".list li")
    page.shows("Mistakes by phase")
    page.find(".list a").click()
    page.shows("<b>bold</b>", ".moves")
    assert page.all("img") == []


def test_the_place_outlasts_back_and_a_reload(show):
    page = show("long")
    page.all(".list a")[59].click()
    page.find(".move").click()
    page.driver.refresh()
    page.shows("e4", "[aria-current=true]")
    page.click("Next game")
    page.shows("61.", "h1")
    page.driver.back()
    page.shows("e4", "[aria-current=true]")
    page.driver.back()
    page.until(lambda: page.fits(".list li:nth-child(60)"))


def test_the_whole_tree_is_shown_and_can_be_walked(show):
    page = show("all", 4)
    assert "".join(page.text(".moves").split()) == ("Beforethefirstmove1.e4!1.d4inside1…d51…Nf6afterthevariation1…e5")
    page.press(Keys.RIGHT, Keys.DOWN, Keys.RIGHT, Keys.DOWN)
    page.has("e4 d4 f6", ".Pn")


def test_the_board_has_clocks_a_check_special_moves_and_the_better_line(show):
    page = show("all", 1)
    page.press(Keys.RIGHT * 2)
    page.shows("0:51", ".player.black")
    page.shows("9 s", ".note")
    page.press(Keys.END, Keys.LEFT)
    page.shows("4. Qxe5+?? Blunder: misses mate in 1")
    page.find("square.check")
    page.click("Best")
    page.has("f7 e5", "Qp")
    page.press("f")
    page.find(".orientation-black")
    page.click("Next game")
    page.shows("2.", "h1")
    page.press(Keys.RIGHT * 2)
    page.has("d5 d6", ".P")
    page.press(Keys.END)
    page.has("f1 g1 a8 b7", "RKN.")


def test_the_graph_has_a_label_and_snaps_to_a_mark(show):
    page = show("all", 1)
    ActionChains(page.driver).move_to_element_with_offset(page.find(".graph i.blunder"), -8, 0).perform()
    page.shows("3… Nf6??", ".tip")
    ActionChains(page.driver).click().perform()
    page.shows("allows mate in 1", ".note")


@pytest.mark.parametrize("size", SIZES)
def test_a_retry_refutes_hints_and_scores_while_nothing_moves(show, page, size):
    page.resize(size)
    show("all", 1)
    parts = ["cg-board", ".scroll", ".controls"]
    boxes = [page.box(part) for part in parts]
    page.press(Keys.END, Keys.LEFT)
    page.shows("Blunder")
    assert page.fits(*parts) and [page.box(part) for part in parts] == boxes
    page.click("Retry")
    page.shows("Which side is yours?")
    page.click("Black")
    page.shows("Black played Nf6?? here")
    page.tap("a7", "a6")
    page.shows("3… a6?? allows mate in 1")
    page.has("a6 f7", "pQ")
    page.click("Hint")
    page.find(".cg-shapes circle")
    page.drag("d8", "e7")
    page.find(".note .good")
    page.click("Next")
    page.shows("You found 0 of 1 move")
    page.click("Try the missed ones")
    page.find(".typed").send_keys("g6", Keys.ENTER)
    page.find(".note .good")
    page.click("Next")
    page.shows("You found 1 of 1 move")
