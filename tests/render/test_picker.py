"""The picker, copying and downloads, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser import follow
from tests.render.guide import THEMES
from tests.support import Project


def test_choosing_a_model_changes_all_that_depends_on_it(visit):
    page = visit(theme="furo").page
    expect(page.get_by_text("Use several GPUs.")).to_be_hidden()
    page.get_by_label("Model").select_option("large")
    expect(page.get_by_text("It runs")).to_contain_text("Large One from hub/acme/Large-70B, which")
    expect(page.get_by_text("Use several GPUs.")).to_be_visible()
    expect(page.get_by_text("8 GPUs")).to_be_visible()
    expect(page.get_by_text("1 GPU")).to_be_hidden()
    expect(page.get_by_text("a card")).to_have_attribute(
        "href", "https://example.org/acme/Large-70B"
    )
    expect(page.locator(".toc-tree")).to_contain_text("Running Large One")
    expect(page.locator("#script .s2")).to_have_text('"on Large One"')
    page.get_by_label("Model").select_option("other")
    expect(page.locator("#script .s2")).to_have_text('"on Other <b>One</b>"')
    expect(page.locator(".siblings td:visible")).to_have_text(["Other <b>One</b>"])


def test_the_keyboard_works_a_grouped_picker(visit):
    page = visit().page
    assert page.locator("optgroup").evaluate_all("all => all.map(g => g.label)") == [
        "Alpha",
        "Beta",
    ]
    page.get_by_role("combobox", name="Model").focus()
    page.keyboard.press("ArrowDown")
    expect(page.get_by_text("It runs")).to_contain_text("Large One")


def test_a_link_holds_the_models_and_the_anchor(visit):
    page = visit("guide.html?model=large&size=200#prompt").page
    expect(page.locator("#prompt")).to_be_in_viewport()
    expect(page.locator("#prompt")).to_contain_text("acme/Large-70B")
    expect(page.locator("#count")).to_contain_text("[200]")
    page.get_by_label("Model").select_option("other")
    assert page.url.endswith("guide.html?model=other&size=200&tab=prompt#prompt")


def test_a_change_keeps_the_tab_and_the_scroll_position(visit):
    page = visit().page
    page.get_by_text("Prompt", exact=True).click()
    page.get_by_label("Model").evaluate("select => select.scrollIntoView({block: 'center'})")
    before = page.evaluate("scrollY")
    page.get_by_label("Model").select_option("large")
    expect(page.locator("#prompt")).to_be_visible()
    assert page.evaluate("scrollY") == before > 0


def test_a_link_into_another_variants_content_opens_that_variant(visit):
    page = visit("guide.html#several").page
    expect(page.get_by_text("Use several GPUs.")).to_be_in_viewport()
    expect(page.get_by_label("Model")).to_have_value("large")


def test_a_block_to_save_shows_its_file_name_and_the_tests_rules_stay_off_the_page(visit):
    page = visit("guide.html?model=large").page
    expect(page.locator(".execdocs-file:visible")).to_have_text("Save as large.yaml")
    assert "speed" not in page.locator("section#guide").inner_text()


@pytest.mark.parametrize("theme", ["alabaster", "book"])
def test_copying_takes_the_commands_as_they_now_read(visit, theme):
    reader = visit("guide.html?model=large&size=200", theme)

    def copy(block):
        reader.page.locator(block).hover()
        reader.page.locator(f"{block} button").click()  # Fails if there are two.
        return reader.clipboard()

    assert copy("#script") == '# 😀 many\necho "on Large One" 8large \\\n    acme/Large-70B'
    assert copy("#count") == "for n in [200]:\n    print(n)"
    reader.page.get_by_text("Prompt", exact=True).click()
    reader.page.get_by_label("Model").select_option("other")
    assert copy("#prompt") == "printf '%s\\n' \\\nother/Mid\necho 1"


def test_the_download_follows_the_picker_and_the_tab(visit, sites):
    page = visit("guide.html?model=large#prompt").page
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as script").first.click()
    script = Project(sites / "other").run(
        "execdocs", "script", sites / "alabaster/docs", "guide#bench[large,prompt]"
    )
    assert download.value.suggested_filename == "guide-bench-large-prompt.sh"
    assert download.value.path().read_text() == script.stdout


def test_without_scripts_one_variant_is_labelled_and_the_others_have_a_page_each(visit):
    page = visit(java_script_enabled=False).page
    expect(page.get_by_label("Model")).to_be_hidden()
    expect(page.get_by_text("Model shown here: Small One.")).to_be_visible()
    expect(page.get_by_text("tokens a second")).to_be_hidden()
    follow(page.get_by_role("link", name="Large One", exact=True))
    for text in ("Running Large One", "Use several GPUs.", "Expect 800 tokens", "large.yaml"):
        expect(page.get_by_text(text)).to_be_visible()
    expect(page.locator("pre").first).to_have_text(
        '# 😀 many\necho "on Large One" 8large \\\n    acme/Large-70B'
    )
    expect(page.get_by_text("a card")).to_have_attribute(
        "href", "https://example.org/acme/Large-70B"
    )
    assert "backstage" not in page.content()
    follow(page.get_by_role("link", name="The full page"))
    follow(page.get_by_role("link", name="Other <b>One</b>", exact=True))
    expect(page.get_by_text("Running Other <b>One</b>")).to_be_visible()
    expect(page.get_by_text("Expect 100 tokens a second.")).to_be_visible()
    expect(page.get_by_text("Use several GPUs.")).to_have_count(0)


def test_without_scripts_every_variants_script_can_be_reached(visit, sites):
    page = visit(java_script_enabled=False).page
    page.get_by_text("The script for each").click()
    links = page.locator(".execdocs-proof details a:visible")
    addresses = {link.get_attribute("href") for link in links.all()}
    site = sites / "alabaster/html"
    assert {site / address for address in addresses} == set(site.glob("_scripts/guide/*"))
    expect(page.locator("details li", has_text="Large One, Prompt")).to_contain_text("Failed")
    ids = page.locator("[id]").evaluate_all("all => all.map(element => element.id)")
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_narrow_screen_and_axe(visit, theme, scheme):
    reader = visit("guide.html?model=large", theme, width=390, color_scheme=scheme)
    assert not reader.scrolls_sideways()
    # Token colors and tab labels are the theme's and sphinx-design's.
    theirs = ["pre span", ".sd-tab-label"]
    assert reader.findings("section#guide", theirs) == []
