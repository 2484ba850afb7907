"""Every built page, in real Chromium."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.browser import Visit, follow, serve
from tests.site.building import DOCS, GUIDE

PAGES = sorted(
    path.relative_to(DOCS).with_suffix(".html").as_posix()
    for path in DOCS.rglob("*.*")
    if path.suffix in {".rst", ".md"} and not path.is_relative_to(DOCS / "include")
)
CUT_OFF = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.innerText)"
COLOR_RULES = ["color-contrast", "link-in-text-block"]
STRUCTURE = """() => {
    const isShown = each => each.checkVisibility({visibilityProperty: true});
    const shown = [...document.body.querySelectorAll("*")].map(isShown);
    return [innerWidth, document.body.outerHTML, shown].join();
}"""
# The words in tables, and the names in their code, that run over more than one line.
SPLIT_WORDS = r"""() => {
    const split = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
        if (!text.parentElement.closest("table")) continue;
        const pattern = text.parentElement.closest("code .pre") ? /\S+/g : /\w+/g;
        for (const word of text.data.matchAll(pattern)) {
            const range = new Range();
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            const tops = [...range.getClientRects()].filter(box => box.width).map(box => box.top);
            if (new Set(tops).size > 1) split.push(word[0]);
        }
    }
    return split;
}"""


@pytest.fixture(scope="module")
def address(site):
    with serve(site) as address:
        yield address


@pytest.fixture
def visit(browser, address):
    visits = []
    yield lambda **options: visits.append(Visit(browser, address, **options)) or visits[-1]
    for one in visits:
        one.close()


@pytest.fixture(scope="module")
def shared_tab(browser, address):
    with closing(Visit(browser, address)) as tab:
        yield tab


@pytest.fixture
def reader(shared_tab):
    """As `visit()`, but it has already loaded and compiled the theme's files."""
    shared_tab.page.set_viewport_size({"width": 1280, "height": 800})
    shared_tab.page.emulate_media(color_scheme="light")
    yield shared_tab
    shared_tab.forget()


@pytest.mark.parametrize("path", [*PAGES, "search.html?q=vllm", "404.html"])
def test_a_page_is_quiet_accessible_and_whole_at_both_widths_in_both_colors(reader, path):
    page = reader.open(path)
    page.add_style_tag(content="* { transition: none !important; }")
    page.locator("article details").evaluate_all("all => all.forEach(each => each.open = true)")
    assert page.locator(".pst-scrollable-table-container").evaluate_all(CUT_OFF) == []
    structure = None
    for width, scheme in [(1280, "light"), (1280, "dark"), (390, "dark"), (390, "light")]:
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        assert not reader.scrolls_sideways()
        # If only the colors have changed, the other rules would find what they found before.
        before, structure = structure, page.evaluate(STRUCTURE)
        rules = COLOR_RULES if structure == before else None
        assert reader.findings("html", rules=rules) == [], (width, scheme)
    assert page.evaluate(SPLIT_WORDS) == []
    assert reader.errors == reader.outside_requests == []


def test_the_tests_would_notice_a_request_to_another_site(reader):
    elsewhere = reader.address.replace("127.0.0.1", "localhost")
    fetch = "url => fetch(url, {mode: 'no-cors'}).then(() => 'sent', () => 'refused')"
    assert reader.open("index.html").evaluate(fetch, elsewhere) == "refused"
    assert reader.outside_requests == [elsewhere]


def test_the_tests_would_notice_text_that_is_too_faint(reader):
    reader.open("index.html").add_style_tag(content="h1 { color: #eee !important; }")
    assert [each.partition(":")[0] for each in reader.findings("h1")] == ["color-contrast"]


def test_the_site_takes_the_systems_colors(visit):
    page = visit(color_scheme="dark").open("index.html")
    assert page.locator("html").get_attribute("data-theme") == "dark"
    page.emulate_media(color_scheme="light")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")


def test_a_newcomer_reaches_the_speed_check_in_one_click(visit):
    page = visit().open("index.html")
    follow(page.get_by_role("link", name="Start here"))
    expect(page.locator("article h1")).to_contain_text("Is my node as fast as it should be?")
    assert page.get_by_label("Model", exact=True).is_visible()


def test_the_menu_opens_on_a_phone(visit):
    page = visit(width=390).open("index.html")
    page.locator(".primary-toggle").click()
    follow(page.locator(".bd-sidebar-primary").get_by_role("link", name="System tuning"))
    page.wait_for_url("**/system.html")
    assert page.locator("article h1").inner_text().startswith("System tuning")


@pytest.mark.parametrize("width", [390, 1280])
def test_the_menu_shows_the_current_page_wherever_it_stood_before(visit, width):
    reader = visit(width=width)
    for path in ("index.html", "execdocs/contributing.html", "how-to/serving/no-gpu.html"):
        page = reader.open(path)
        if path != "index.html":
            if width == 390:
                page.locator(".primary-toggle").click()
            expect(page.locator(".bd-docs-nav a.current")).to_be_in_viewport(ratio=1)
            assert page.evaluate("scrollY") == 0


def test_the_menu_follows_the_work_and_lists_every_guide_newest_first(visit):
    page = visit().open("index.html")
    captions = page.locator(".bd-docs-nav .caption").all_inner_texts()
    assert captions[:5] == ["Set up", "Accept", "Benchmark", "Serve", "Tune"]
    links = page.locator(".bd-docs-nav .caption:has-text('Benchmark') + ul a[href*=vllm-benchmark]")
    titles = links.all_inner_texts()
    versions = [[int(n) for n in re.search(r"\d[\d.]+", title)[0].split(".")] for title in titles]
    assert len(titles) == len(list(DOCS.glob(f"{GUIDE}*")))
    assert versions == sorted(versions, reverse=True)
    assert "Performance validation" in titles[-1]
    follow(page.get_by_role("link", name="Performance validation", exact=True))
    expect(page.locator("article h1")).to_contain_text("vLLM 0.6.4")


@pytest.mark.parametrize("leave", ["choice", "Escape"])
def test_on_this_page_closes_on_a_phone(visit, leave):
    page = visit(width=390, has_touch=True).open(f"{GUIDE}.html")
    drawer = page.locator(".bd-sidebar-secondary")
    page.locator(".secondary-toggle").tap()
    expect(drawer.get_by_role("link").first).to_be_focused()
    if leave == "choice":
        drawer.get_by_role("link").last.tap()
    else:
        page.evaluate("document.activeElement.blur()")
        page.keyboard.press("Escape")
    expect(drawer).to_be_hidden()


def test_a_page_with_no_list_of_headings_has_no_button_for_one(visit):
    page = visit(width=390).open("index.html")
    expect(page.locator(".bd-sidebar-secondary, .secondary-toggle")).to_have_count(0)


@pytest.mark.parametrize("width", [390, 1280])
def test_ctrl_k_reaches_search_while_the_sidebar_is_closed(visit, width):
    reader = visit(width=width)
    page = reader.open("index.html")
    if width == 1280:
        page.locator(".primary-toggle").click()
    expect(page.locator(".bd-sidebar-primary")).to_be_hidden()
    page.keyboard.press("Control+k")
    page.keyboard.type("PagedAttention\n")
    page.locator("#search-results a[href*=how-to]").first.wait_for()
    assert reader.errors == reader.outside_requests == []


@pytest.mark.parametrize("prefix", ["", "docs/v2/"])
def test_the_404_page_works_at_any_depth_wherever_the_site_is(browser, site, tmp_path, prefix):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/v2").symlink_to(site)
    (tmp_path / "404.html").symlink_to(site / "404.html")
    with serve(tmp_path if prefix else site) as address:
        reader = Visit(browser, address)
        page = reader.open(f"{prefix}no/such/page.html")
        expect(page.get_by_role("heading")).to_have_text("Page not found")
        link = page.get_by_role("link", name="Test status")
        expect(link).to_have_attribute("href", f"{address}{prefix}status.html")
        page.get_by_role("searchbox").fill("NUMA")
        page.keyboard.press("Enter")
        page.locator("ul.search a").first.wait_for()
        reader.close()


def test_after_a_copy_by_keyboard_the_focus_stays_on_the_button(visit):
    reader = visit()
    button = reader.open(f"{GUIDE}.html").locator(".copybtn:visible").nth(1)
    button.press("Enter")
    expect(button).to_have_class(re.compile("success"))
    expect(button).to_be_focused()
    assert reader.clipboard()


def test_a_touch_screen_shows_the_copy_buttons(visit):
    page = visit(width=390, has_touch=True, is_mobile=True).open(f"{GUIDE}.html")
    expect(page.locator(".copybtn:visible").first).to_have_css("opacity", "1")


@pytest.mark.parametrize(
    "control", [".execdocs-chart summary", ".primary-toggle", ".bd-docs-nav summary"]
)
def test_a_control_shows_a_focus_ring(visit, control):
    page = visit().open("how-to/performance-validation/mi300x/published-results.html")
    page.keyboard.press("Tab")
    page.locator(control).first.focus()
    expect(page.locator(control).first).to_have_css("outline-style", "solid")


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
    assert command in " ".join(reader.clipboard().replace("\\\n", "").split())


def test_copy_leaves_out_prompts_and_output(visit):
    reader = visit()
    block = reader.open(f"{GUIDE}.html").locator(".highlight", has_text="numa_balancing")
    block.hover()
    block.locator(".copybtn").click()
    assert reader.clipboard().splitlines() == [
        "sudo sh -c 'echo 0 > /proc/sys/kernel/numa_balancing'",
        "cat /proc/sys/kernel/numa_balancing",
    ]


def test_the_picker_says_whether_a_model_has_a_figure_and_the_choice_follows_the_link(visit):
    page = visit().open(f"{GUIDE}-0.11.1.html")
    none = page.locator("article p", has_text="We know of no published figure")
    expect(none).to_contain_text("Llama 3.1 70B FP8")
    expect(none).to_be_visible()
    page.get_by_label("Model", exact=True).select_option("llama-3.1-405b_fp8")
    expect(none).to_be_hidden()
    follow(page.get_by_role("link", name="the speed check", exact=True))
    expect(page.get_by_role("cell", name="3816.8")).to_be_visible()
    follow(page.locator(".bd-docs-nav").get_by_role("link", name="(newest)"))
    chosen = page.get_by_label("Model", exact=True).locator("option:checked")
    expect(chosen).to_have_text("Llama 3.1 405B FP8")


def test_with_no_javascript_amds_figure_can_be_read_for_each_model(visit):
    page = visit(java_script_enabled=False).open(GUIDE.replace("vllm-benchmark", "node-speed.html"))
    expect(page.get_by_role("cell", name="13279.6")).to_be_visible()
    follow(page.get_by_role("link", name="Llama 3.1 405B FP8").first)
    expect(page.get_by_role("cell", name="3816.8")).to_be_visible()


def test_a_missing_stamp_leads_to_the_commands_for_that_choice(visit):
    page = visit().open(f"{GUIDE}.html?model=qwen2-7b&tab=standalone")
    follow(page.get_by_role("link", name="Not yet run on hardware.", exact=True))
    expect(page.locator("article pre:visible")).to_contain_text(f"{GUIDE}[qwen2-7b,standalone]")
    expect(page.locator("article h1")).to_be_in_viewport()
