"""Headless Chromium, for pages that are files or are served on loopback."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.support.programs import require

SCREENS = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 390, "height": 720}}
# Text that leaves the screen or its cell, or is drawn too small to read.
_UNREADABLE = """() => {
  const found = [];
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode, element = text.parentElement;
    if (!text.data.trim() || !element.checkVisibility()) continue;
    const range = new Range();
    range.selectNode(text);
    const box = range.getBoundingClientRect();
    const room = (element.closest("td, th") ?? document.documentElement).getBoundingClientRect();
    const scale = element.closest("svg")?.getScreenCTM().a ?? 1;
    const isSmall = parseFloat(getComputedStyle(element).fontSize) * scale < 11;
    if (isSmall || box.left < room.left - 1 || box.right > Math.min(room.right, innerWidth) + 1) {
      found.push(text.data);
    }
  }
  return document.documentElement.scrollWidth > innerWidth ? ["it scrolls sideways", ...found] : found;
}"""


def unreadable(page):
    """Open every fold, and list the text that cannot be read."""
    for opener in page.locator(".opener[aria-expanded=false]").element_handles():
        opener.click()
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    return page.evaluate(_UNREADABLE)


def is_on_screen(element):
    box = element.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= element.page.viewport_size["height"]


def points(page):
    return page.locator("svg:visible .point")


def click_centre(point):
    """Click as a person does, on whatever lies on top."""
    point.scroll_into_view_if_needed()
    box = point.locator("circle").bounding_box()
    point.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def points_reached_by_tab(page):
    reached = []
    for _ in range(page.locator("a:visible, button:visible, summary:visible").count()):
        page.keyboard.press("Tab")
        reached.append(page.evaluate("document.activeElement.closest('.point')?.getAttribute('href')"))
    return [target for target in reached if target]


@pytest.fixture(params=SCREENS)
def screen(request):
    return SCREENS[request.param]


@pytest.fixture(scope="module")
def browser():
    program = require("chromium")
    # No name resolves, so neither the browser nor a page can reach past loopback.
    loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[loopback_only, "--disable-gpu"])


@pytest.fixture(scope="module")
def tabs(browser):
    """One tab for each screen, by its width. Opening a tab costs more than most tests do."""
    return {}


@pytest.fixture
def open_page(browser, tabs, screen):
    """The test runs on each screen. It fails if the page logs an error, opens a dialog or loads anything."""
    pages, problems = [], []

    def watch(page, address):
        listeners = {
            "pageerror": lambda error: problems.append(error),
            "dialog": lambda dialog: (problems.append(dialog.message), dialog.dismiss()),
            "console": lambda message: message.type == "error" and problems.append(message.text),
            "request": lambda request: request.url != address and problems.append(request.url),
        }
        for event, listener in listeners.items():
            page.on(event, listener)
            stack.callback(page.remove_listener, event, listener)
        # Events are handed over only during a call.
        stack.callback(page.title)

    def open_page(path, **options):
        if pages or options:
            page = stack.enter_context(browser.new_page(viewport=screen, **options))
        else:
            if screen["width"] not in tabs:
                tabs[screen["width"]] = browser.new_page(viewport=screen)
            page = tabs[screen["width"]]
            page.mouse.move(0, 0)
        pages.append(page)
        watch(page, path.as_uri())
        page.goto(path.as_uri())
        return page

    with ExitStack() as stack:
        yield open_page
    assert problems == []
