"""The program ($SCACCHIA), the web build ($SCACCHIA_WEB), and a page as a person uses it."""

import os
import subprocess
from pathlib import Path

import chess
from selenium.common import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

CHECKOUT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("SCACCHIA", CHECKOUT / "target/release/scacchia"))
WEB = Path(os.environ.get("SCACCHIA_WEB", CHECKOUT / "target/web"))
IS_FIREFOX = os.environ.get("BROWSER") == "firefox"
SIZES = {"laptop": (1280, 760), "phone": (360, 700), "sideways": (740, 360)}
HOSTILE = "</script><img src=x onerror=alert(1)><!--"


def review(games, *flags):
    return subprocess.run(
        [PROGRAM, "review", "-", *flags], input=games, stdout=subprocess.PIPE, check=False
    ).stdout.decode()


class Page:
    def __init__(self, driver):
        self.driver = driver

    def resize(self, size):
        width, height = SIZES[size]
        if IS_FIREFOX:
            self.driver.browsing_context.set_viewport(
                context=self.driver.current_window_handle, viewport={"width": width, "height": height}
            )
        else:
            metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": size != "laptop"}
            self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def until(self, condition):
        """Only a hang takes this long."""
        passing = [NoSuchElementException, StaleElementReferenceException]
        return WebDriverWait(self.driver, 120, 0.05, passing).until(lambda _: condition())

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def text(self, selector="#page"):
        return self.run("return document.querySelector(arguments[0])?.innerText ?? ''", selector)

    def shows(self, text, selector="#page"):
        try:
            return self.until(lambda: text in self.text(selector))
        except Exception as failure:
            raise AssertionError(f"'{text}' is not in: {self.text()}") from failure

    def click(self, name):
        path = f"//*[self::button or self::a][not(@disabled)][starts-with(normalize-space(), '{name}') or @aria-label='{name}']"
        self.until(lambda: self.driver.find_element(By.XPATH, path).click() or True)

    def press(self, *keys):
        for key in "".join(keys):
            ActionChains(self.driver, duration=0).send_keys(key).perform()

    def _to(self, actions, square):
        board = self.find("cg-board")
        file, rank = chess.square_file(chess.parse_square(square)), chess.square_rank(chess.parse_square(square))
        step = board.rect["width"] / 8 * (-1 if self.all(".orientation-black") else 1)
        return actions.move_to_element_with_offset(board, round((file - 3.5) * step), round((3.5 - rank) * step))

    def tap(self, *squares):
        for square in squares:
            self._to(ActionChains(self.driver, duration=0), square).click().perform()

    def drag(self, origin, target):
        self._to(self._to(ActionChains(self.driver, duration=50), origin).click_and_hold(), target).release().perform()

    def pieces(self, *squares):
        """As the board has drawn them."""
        script = """return [...document.querySelectorAll("cg-board piece:not(.fading)")].map(piece => [piece.cgKey, piece.cgPiece])"""
        drawn = {square: name.split() for square, name in self.run(script)}

        def letter(color, role):
            return chess.Piece(chess.PIECE_NAMES.index(role), color == "white").symbol()

        return "".join(letter(*drawn[square]) if square in drawn else "." for square in squares)

    def has(self, squares, letters):
        return self.until(lambda: self.pieces(*squares.split()) == letters)

    def box(self, selector):
        return self.run("return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()", selector)

    def fits(self, *selectors):
        """Whether each is wholly on the screen, and large enough to use."""
        width, height = self.run("return [innerWidth, innerHeight]")
        boxes = map(self.box, selectors)
        return self.run("return document.documentElement.scrollWidth") <= width and all(
            min(box["left"], box["top"]) >= 0
            and box["right"] <= width
            and box["bottom"] <= height
            and box["height"] > 36
            for box in boxes
        )
