"""Every built page, in real Chromium."""

import pytest

from tests.browser import Visit, serve
from tests.site.building import DOCS, GUIDE

PAGES = sorted(
    path.relative_to(DOCS).with_suffix(".html").as_posix()
    for path in DOCS.rglob("*.*")
    if path.suffix in {".rst", ".md"} and path.parent.name != "include"
)
NEWEST = f"{GUIDE}-0.32.0.html"


@pytest.fixture
def visit(browser, site):
    visits = []
    with serve(site) as address:
        yield lambda **options: visits.append(Visit(browser, address, **options)) or visits[-1]
        for one in visits:
            one.close()


@pytest.mark.parametrize("path", PAGES)
def test_a_page_is_quiet_accessible_and_fits_a_phone(visit, path):
    reader = visit(width=390)
    reader.open(path)
    assert not reader.scrolls_sideways()
    assert reader.serious_findings("article") == []
    assert reader.errors == reader.outside_requests == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("path", ["index.html", f"{GUIDE}.html"])
def test_the_whole_frame_is_accessible_in_the_systems_colors(visit, path, scheme):
    reader = visit(color_scheme=scheme)
    page = reader.open(path)
    assert page.locator("html").get_attribute("data-theme") == scheme
    assert reader.serious_findings("body") == []


def test_a_newcomer_reaches_the_newest_guide_in_one_click(visit):
    page = visit().open("index.html")
    page.get_by_role("link", name="Start here").click()
    page.wait_for_url(f"**/{NEWEST}*")
    assert page.get_by_label("Model", exact=True).is_visible()


def test_the_menu_opens_on_a_phone(visit):
    page = visit(width=390).open("index.html")
    page.locator(".primary-toggle").click()
    page.locator(".bd-sidebar-primary").get_by_role("link", name="System tuning").click()
    page.wait_for_url("**/system.html")
    assert page.locator("article h1").inner_text().startswith("System tuning")


def test_search_works_with_no_outside_service(visit):
    reader = visit()
    page = reader.open("index.html")
    page.locator(".bd-sidebar-primary").get_by_role("searchbox").fill("PagedAttention")
    page.keyboard.press("Enter")
    page.locator("#search-results a[href*=llm-inference-frameworks]").first.wait_for()
    assert reader.errors == reader.outside_requests == []


def test_the_formulas_are_drawn_without_javascript(visit):
    page = visit(java_script_enabled=False).open(f"{GUIDE}.html")
    fractions = page.locator("math mfrac").all()
    assert len(fractions) == 2
    for fraction in fractions:
        above, below = (part.bounding_box() for part in fraction.locator("> *").all())
        assert above["y"] + above["height"] <= below["y"]


def test_a_deep_link_opens_its_tab_and_copy_gives_the_chosen_models_command(visit):
    reader = visit()
    page = reader.open(f"{GUIDE}.html?model=qwen2-72b#vllm-benchmark-run-benchmark")
    block = page.locator(".highlight:visible", has_text="-s throughput")
    block.hover()
    block.locator(".copybtn").click()
    command = "./vllm_benchmark_report.sh -s throughput -m Qwen/Qwen2-72B-Instruct -g 8 -d float16"
    assert reader.clipboard().replace("\\\n", "").split() == command.split()


def test_copy_leaves_out_prompts_and_output(visit):
    reader = visit()
    block = reader.open(f"{GUIDE}.html").locator(".highlight", has_text="numa_balancing")
    block.hover()
    block.locator(".copybtn").click()
    assert reader.clipboard().splitlines() == [
        "sudo sh -c 'echo 0 > /proc/sys/kernel/numa_balancing'",
        "cat /proc/sys/kernel/numa_balancing",
    ]


def test_amds_figure_is_shown_only_for_the_models_that_have_one(visit):
    page = visit().open(f"{GUIDE}-0.11.1.html")
    comparison = page.get_by_text("For this model and image AMD reports")
    assert not comparison.is_visible()
    page.get_by_label("Model", exact=True).select_option("llama-3.1-405b_fp8")
    assert comparison.is_visible()
    assert "3816.8" in comparison.inner_text()
