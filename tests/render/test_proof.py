"""The stamp and the script stand where the reader starts. In Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import follow
from tests.render.guide import THEMES

SEEN = {"use_inner_text": True}
FAILURE = "Failed on 8 x MI300X, 2026-01-01. At “Running Large One”, guide.rst line"


def test_beside_the_picker_they_follow_the_model_and_the_tab(visit):
    page = visit().page
    line = page.locator(".execdocs-choice .execdocs-offer:visible")
    expect(line).to_have_text("Script: Not yet run on hardware. Download as script", **SEEN)
    page.get_by_label("Model").select_option("large")
    expect(line).to_contain_text("Script: Verified on 8 x MI300X", **SEEN)
    page.locator(".sd-tab-label", has_text="Prompt").click()
    expect(line).to_contain_text(f"Prompt: {FAILURE}", **SEEN)
    expect(line).to_contain_text("exit status 127", **SEEN)


def test_with_no_picker_they_come_before_the_first_step_and_its_introduction(sites):
    text = (sites / "alabaster/html/one-step.html").read_text()
    assert re.search("About.*Not yet run.*Download as script.*Run this", text, re.DOTALL)


def test_for_steps_under_several_headings_they_come_before_the_first_heading(sites):
    text = (sites / "alabaster/html/headings.html").read_text()
    assert re.search("About.*Download as script.*<h2>Why", text, re.DOTALL)


@pytest.mark.parametrize("theme", THEMES)
def test_the_picker_stays_in_view_as_far_as_its_scenario_goes(visit, theme):
    reader = visit("guide.html?model=large&tab=prompt", theme, width=390)
    page, picker = reader.page, reader.page.get_by_label("Model")
    height = page.evaluate("document.documentElement.scrollHeight")
    page.locator(".execdocs-file:visible").evaluate("e => e.scrollIntoView({behavior: 'instant'})")
    expect(picker).to_be_in_viewport(ratio=1)
    expect(page.locator(".execdocs-docked").get_by_role("link")).to_have_text("Failed")
    assert page.evaluate("document.documentElement.scrollHeight") == pytest.approx(height, abs=1)
    assert reader.findings(".execdocs-docked") == []
    picker.select_option("other")
    expect(page.get_by_text("other.yaml")).to_be_in_viewport()
    page.keyboard.press("End")
    expect(page.get_by_label("Size")).to_be_in_viewport(ratio=1)
    expect(picker).not_to_be_in_viewport()


def test_the_docked_picker_does_not_vouch_for_a_tab_that_never_ran(visit):
    page = visit("corners.html").page
    verdict = page.locator(".execdocs-docked .execdocs-verdict")
    page.evaluate("scrollTo(0, 1000)")
    expect(verdict).to_have_text("Verified")
    page.locator(".sd-tab-label", has_text="By hand").click()
    page.evaluate("scrollTo(0, 1000)")
    expect(verdict).to_have_text("")


def test_the_status_page_leads_from_a_failure_to_its_model_tab_and_step(visit):
    page = visit("status.html").page
    first = page.locator(".execdocs-status tbody tr").first
    expect(first).to_contain_text(FAILURE)
    expect(page.locator(".execdocs-status")).not_to_contain_text("guide#bench")
    follow(first.get_by_role("link", name="Large One, Prompt"))
    expect(page.get_by_label("Model")).to_have_value("large")
    expect(page.locator("#prompt")).to_be_visible()
    expect(page.get_by_role("heading", name="Running Large One")).to_be_in_viewport()
