"""The page's jobs in a browser, on the drawn clip."""

import re
import stat

import pytest

from ns_reasoner_ros.evaluation.cases import load_cases
from ns_reasoner_ros.sources.drawn.clip import FPS, draw

expect = pytest.importorskip("playwright.sync_api").expect

TOOK = "did the person take the cup"


@pytest.fixture(scope="module")
def server(browser, serving, write_video, tmp_path_factory):
    """The clip ends once the cup has been taken."""
    folder = tmp_path_factory.mktemp("clip")
    clip = write_video(folder / "take.mp4", [draw(index / FPS) for index in range(round(5.9 * FPS))], fps=FPS)
    (folder / "steps.txt").write_text("1. Take the cup\n2. Open the box\n")
    with serving("--from", clip, "--procedure", folder / "steps.txt") as server:
        server.clip = clip
        yield server


def pixels(page):
    return page.locator("#moment img").screenshot()


def test_the_picture_and_the_procedure_follow_the_timeline_by_keys_and_by_pointer(server, open_page):
    page = open_page(server)
    caption, steps = page.locator("#moment figcaption"), page.locator(".procedure .state")
    expect(caption).to_contain_text("· 5.")
    expect(steps).to_have_text(["done", "next"])
    expect(page.locator("#health")).to_contain_text("Watched 5.")
    at_the_end = pixels(page)

    page.get_by_role("slider", name="Time").press("Home")
    expect(caption).to_contain_text("· 0.0 s")
    expect(steps.first).not_to_have_text("done")
    assert pixels(page) != at_the_end

    take = page.locator(".lane.action", has_text="person take cup")
    expect(take).not_to_have_class(re.compile("holds"))
    take.locator(".bar").click()
    expect(take).to_have_class(re.compile("holds"))
    expect(caption).to_contain_text(re.compile(r"· [2-4]\."))

    page.get_by_role("button", name="Play").click()
    expect(caption).to_contain_text("· 5.")


def test_an_answer_shows_what_it_rests_on_and_is_marked_by_keyboard(server, open_page, ask):
    page = open_page(server)
    ask(page, TOOK)
    expect(page.locator(".outcome")).to_have_text(re.compile(r"yes\s+answered\s+confidence \d+%"))
    expect(page.locator("#reason")).to_contain_text("cup")
    assert page.locator("#pictures img").first.evaluate("image => image.naturalWidth") > 100
    page.get_by_text("Trace").press("Enter")
    expect(page.locator("#steps")).to_be_visible()
    expect(page.locator("#steps")).to_contain_text("take")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_label("The right answer")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#mark-note")).to_contain_text("Added")

    (case,) = load_cases(server.cases)
    assert (case.source, case.question, case.answer) == (str(server.clip), TOOK, "no")
    assert stat.S_IMODE(server.cases.stat().st_mode) == 0o600


def test_it_fits_a_phone(server, open_page, ask):
    page = open_page(server, phone=True)
    ask(page, TOOK)
    page.get_by_text("Trace").tap()
    page.locator("#pictures button").first.tap()
    expect(page.locator("#moment figcaption")).to_contain_text(re.compile(r"· [2-4]\."))
    expect(page.locator("#moment img")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
