"""One hand in Debian's Firefox and one in its WebKitGTK, neither of which Playwright can drive."""

import os
import shutil

import pytest
from marionette_driver.marionette import Marionette
from pyvirtualdisplay import Display
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.utils import free_port
from selenium.webdriver.support.wait import WebDriverWait

from browser.gestures import LAYOUT_FAULTS
from play.rigging import KITTY, STRONG, rigged, saved

pytestmark = pytest.mark.browser

PATIENCE = 120  # Seconds. The bots may have to compile.

# In a fan, only the top left of a card is sure to show.
WHERE_TO_CLICK = """
const box = document.querySelector(arguments[0])?.getBoundingClientRect();
const isMoving = document.getAnimations().some(
  (each) => each.playState === "running" && each.effect.getTiming().iterations === 1
);
return box && !isMoving && [box.x + box.width / 5, box.y + box.height / 3].map(Math.round);
"""


def need(*programs):
    if not all(map(shutil.which, programs)):
        pytest.skip(f"this test needs {' and '.join(programs)} on PATH")


@pytest.fixture
def firefox(tmp_path):
    def click_at(x, y):
        browser.actions.sequence("pointer", "mouse", {"pointerType": "mouse"}).pointer_move(x, y).click().perform()

    need("firefox-esr")
    program = os.path.realpath(shutil.which("firefox-esr"))
    browser = Marionette(bin=program, port=free_port(), headless=True, gecko_log=str(tmp_path / "gecko.log"))
    browser.start_session()
    browser.set_window_rect(width=1280, height=900)
    yield browser, browser.navigate, click_at
    browser.quit(in_app=False)
    browser.cleanup()


@pytest.fixture
def webkit():
    def click_at(x, y):
        actions = ActionBuilder(browser, duration=0)
        actions.pointer_action.move_to_location(x, y).click()
        actions.perform()

    need("WebKitWebDriver", "Xvfb")
    with Display(size=(1400, 1000), manage_global_env=False) as display:
        service = webdriver.WebKitGTKService(env=display.env() | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"})
        with webdriver.WebKitGTK(service=service) as browser:
            browser.set_window_size(1280, 900)
            yield browser, browser.get, click_at


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium's own call.
@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_a_hand_with_the_cards_in_motion(name, request, server, room):
    browser, go_to, click_at = request.getfixturevalue(name)

    def run(script, *arguments):
        if name == "firefox":
            return browser.execute_script(script, arguments)
        return browser.execute_script(script, *arguments)

    def at_rest(selector):
        return WebDriverWait(browser, PATIENCE, 0.1).until(lambda _: run(WHERE_TO_CLICK, selector))

    def move(selector):
        click_at(*at_rest(f'[data-awaits="you"] {selector}'))

    match = saved(rigged(agent="beginner"))
    go_to(server.address)
    run("window.localStorage.setItem('speed', 'Quick')")
    go_to(f"{server.address}/?again#/match/{match.id}")
    move('[data-move="8H"]')
    for card in KITTY:
        move(f'.hand [data-card="{card}"]')
    move(".question .primary")
    for card in STRONG[:3]:
        move(f'.hand [data-raised][data-card="{card}"]')
    move(".shortcut button")  # Claim the rest.
    at_rest(".result h2")
    assert room.match(match.id).game.tricks_won == (10, 0)
    assert run(f"return ({LAYOUT_FAULTS.strip().removesuffix(';')})()") == []
