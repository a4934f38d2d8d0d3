import types

import httpx
import pytest
from playwright.sync_api import sync_playwright

from fh_play.coach.hints import Coach
from fh_play.room.card_room import CardRoom
from fh_play.room.roster import Roster
from fh_play.room.saves import Saves
from fh_play.web.app import create_app
from fh_play.web.server import in_background
from fh_play.web.warm_up import warm_up
from play.gestures import show, to_lobby
from play.rigging import launch_chromium

SCREENS = {"desktop": (1280, 800), "portrait": (360, 640), "landscape": (640, 360)}


@pytest.fixture(scope="module")
def _listener():
    """One real server, to which each test gives its own app."""
    server = types.SimpleNamespace()

    async def current_app(scope, receive, send):
        await server.app(scope, receive, send)

    with in_background(current_app) as server.address:
        yield server


@pytest.fixture
def room(data_dir):
    return CardRoom(Saves(), Roster())


@pytest.fixture
def server(_listener, room):
    _listener.app = create_app(room, Coach())
    return _listener


@pytest.fixture
def client(server):
    with httpx.Client(base_url=f"{server.address}/api", trust_env=False, timeout=None) as client:
        yield client


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        if not (browser := launch_chromium(playwright)):
            pytest.skip("these tests need chromium on PATH")
        warm_up()
        yield browser


@pytest.fixture(scope="module")
def _spare_pages():
    """By screen, a page that an earlier test has left in the lobby. Opening one costs more than most tests do."""
    return {}


@pytest.fixture
def visit(chromium, server, _spare_pages):
    """Opens a page at a match or the lobby. Any console error, or request to another host, fails the test.

    A test that changes its page for good, as by stopping its clock, asks for one of its `own`.
    """
    pages, problems = [], []

    def visit(match=None, screen="desktop", speed="Instant", own=False, **options):
        shared = not (own or options) and speed == "Instant"
        if shared and screen in _spare_pages:
            page = _spare_pages.pop(screen)
        else:
            size, phone = dict(zip(("width", "height"), SCREENS[screen], strict=True)), screen != "desktop"
            page = chromium.new_page(viewport=size, has_touch=phone, is_mobile=phone, **options)
            page.add_init_script(f"localStorage.speed ??= '{speed}'")
            page.on("console", lambda said: said.type in ("error", "warning") and page.problems.append(said.text))
            page.on("pageerror", lambda error: page.problems.append(error.stack))
            page.on("request", lambda sent: is_ours(sent.url) or page.problems.append(sent.url))
        page.problems = problems
        pages.append((page, screen if shared else None))
        if page.url == "about:blank":
            page.goto(f"{server.address}/#/match/{match.id}" if match else server.address)
            page.wait_for_selector("[data-awaits]" if match else ".lobby")
        elif match:
            show(page, match)
        else:
            to_lobby(page)
        return page

    def is_ours(url):
        return url.removeprefix("blob:").startswith(server.address)

    visit.problems = problems
    yield visit
    for page, screen in pages:
        if screen is None or screen in _spare_pages:
            page.close()
        else:
            page.unroute_all()
            to_lobby(page)
            page.evaluate("sessionStorage.clear(), document.getElementById('toast').replaceChildren()")
            page.keyboard.press("Shift")  # So that the next test's first key is no second press.
            _spare_pages[screen] = page
    assert problems == []
