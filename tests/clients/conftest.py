import functools
import http.server
import os
import shutil
import threading

import pytest
from selenium import webdriver

from harness import IS_FIREFOX, WEB, Page


def chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in [
        "headless",
        "disable-gpu",
        "no-first-run",
        "disable-background-networking",
        "disable-component-update",
    ]:
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox") or shutil.which("firefox-esr")
    options.add_argument("-headless")
    options.enable_bidi = True
    options.set_capability("unhandledPromptBehavior", "ignore")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="session")
def browser(downloads):
    with (firefox if IS_FIREFOX else chromium)(downloads) as driver:
        driver.set_script_timeout(120)
        yield driver


@pytest.fixture
def page(browser):
    """A tab of its own, in which nothing may go wrong."""
    first = browser.current_window_handle
    browser.switch_to.new_window("tab")
    Page(browser).resize("laptop")
    yield Page(browser)
    errors = [] if IS_FIREFOX else [entry for entry in browser.get_log("browser") if entry["source"] != "network"]
    for tab in set(browser.window_handles) - {first}:
        browser.switch_to.window(tab)
        browser.close()
    browser.switch_to.window(first)
    assert errors == []


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    """Serves a folder on a port of its own, so each test has an empty store."""
    servers = []

    def start(folder=WEB):
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=folder))
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        server.url = f"http://127.0.0.1:{server.server_port}/"
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
