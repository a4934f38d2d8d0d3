import shutil

import pytest
from playwright.sync_api import sync_playwright

from browser.gestures import show, to_lobby
from fh_play.web.warm_up import warm_up
from play.serving import client, listener, newcomer, room, server

__all__ = ["client", "listener", "newcomer", "room", "server"]

SCREENS = {
    "desktop": {"width": 1280, "height": 800},
    "portrait": {"width": 360, "height": 640},
    "landscape": {"width": 640, "height": 360},
}


@pytest.fixture(scope="module")
def chromium():
    programs = [shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome")]
    found = [program for program in programs if program]
    if not found:
        pytest.skip("these tests need chromium on PATH")
    warm_up()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found[0], args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="module")
def spare_pages():
    """By screen, a page that an earlier test has left in the lobby. Opening one costs more than most tests do."""
    return {}


def open_page(chromium, address, screen, speed, options):
    """Open a blank page that notes, in `page.problems`, any console error and any request to another host."""

    def on_console(message):
        if message.type in ("error", "warning"):
            page.problems.append(message.text)

    def on_request(request):
        if not request.url.removeprefix("blob:").startswith(address):
            page.problems.append(request.url)

    is_phone = screen != "desktop"
    page = chromium.new_page(viewport=SCREENS[screen], has_touch=is_phone, is_mobile=is_phone, **options)
    page.add_init_script(f"if (location.host) localStorage.speed ??= '{speed}'")
    page.on("console", on_console)
    page.on("pageerror", lambda error: page.problems.append(error.stack))
    page.on("request", on_request)
    return page


def reset(page):
    page.unroute_all()
    to_lobby(page)
    page.evaluate("sessionStorage.clear(), document.getElementById('toast').replaceChildren()")
    page.keyboard.press("Shift")  # So that the next test's first key is no second press.


@pytest.fixture
def visit(chromium, server, spare_pages):
    """Opens a page at a match or the lobby. Any console error, or request to another host, fails the test.

    A test that changes its page for good, as by stopping its clock, asks for one of its `own`. Such a page has
    its own cookies too. So has one at another server's `address`.
    """
    opened = []
    problems = []

    def visit(match=None, screen="desktop", speed="Instant", own=False, address=None, **options):
        is_reusable = not own and not address and not options and speed == "Instant"
        address = address or server.address
        if is_reusable and screen in spare_pages:
            page = spare_pages.pop(screen)
        else:
            page = open_page(chromium, address, screen, speed, options)
        page.problems = problems
        opened.append((page, screen, is_reusable))
        if page.url == "about:blank":
            page.goto(f"{address}/#/match/{match.id}" if match else address)
            page.wait_for_selector("[data-awaits]" if match else ".lobby, .doorway")
        elif match:
            show(page, match)
        else:
            to_lobby(page)
        return page

    visit.problems = problems
    yield visit
    for page, screen, is_reusable in opened:
        if is_reusable and screen not in spare_pages:
            reset(page)
            spare_pages[screen] = page
        else:
            page.close()
    assert problems == []


@pytest.fixture(autouse=True)
def _hasty_coach(monkeypatch):
    """The coach's full effort takes a second for a call, and few tests need that."""
    monkeypatch.setattr("fh_play.coach.coach.EFFORT", 0.15)
