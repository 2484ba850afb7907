"""What other pages rely on, and what the data files must agree about."""

import html
import re

import pytest
import yaml
from sphinx.util.inventory import InventoryFile

from sphinxext.execdocs.data import matching_files
from sphinxext.execdocs.extract import load_plan
from tests.site.building import DOCS, GUIDE

TUNING = "how-to/tuning-guides/mi300x"
WORKLOAD = f"{TUNING}/workload"
SYSTEM = "how-to/system-optimization/mi300x"
FRAMEWORKS = "how-to/llm-fine-tuning-optimization/llm-inference-frameworks"
VERSIONS = [path.stem for path in matching_files(DOCS / "data/vllm", "[0-9]*.yaml")]
GUIDES = {version: f"{GUIDE}-{version}" for version in VERSIONS} | {"0.6.4": GUIDE}
PUBLISHED = GUIDE.replace("vllm-benchmark", "published-results")
SPEED = GUIDE.replace("vllm-benchmark", "node-speed")
# AMD's pages link to these.
LABELS = {
    GUIDE: [
        f"vllm-benchmark-{end}"
        for end in "unified-docker vllm get-started mad standalone standalone-options "
        "run-benchmark".split()
    ],
    WORKLOAD: ["mi300x-vllm-optimization", "mi300x-profiling-tools"],
    SYSTEM: ["mi300x-disable-numa"],
    FRAMEWORKS: ["fine-tuning-llms-vllm", "fine-tuning-llms-tgi"],
}


def data(name):
    return yaml.safe_load((DOCS / f"data/vllm/{name}.yaml").read_text())


def article(site, page):
    return (site / f"{page}.html").read_text().split("<article")[1].split("</article>")[0]


def links(site, page):
    """The pages that a page's own text links to, in order."""
    targets = re.findall(r'href="([^":#]+)\.html', article(site, page))
    folder = (site / page).parent
    return [(folder / target).resolve().relative_to(site).as_posix() for target in targets]


@pytest.mark.parametrize("page", LABELS)
def test_amds_labels_lead_to_their_places(site, page):
    inventory = InventoryFile.loads((site / "objects.inv").read_bytes(), uri="")
    for label in LABELS[page]:
        assert inventory["std:label", label].uri == f"{page}.html#{label}"
        assert f'id="{label}"' in article(site, page)


def test_the_tuning_section_lists_validation_then_system_then_workload(site):
    order = [GUIDE, f"{TUNING}/system", WORKLOAD]
    assert [page for page in links(site, f"{TUNING}/index") if page in order] == order
    contents = yaml.safe_load((DOCS / "sphinx/_toc.yml.in").read_text())
    (section,) = (
        entry
        for part in contents["subtrees"]
        for entry in part["entries"]
        if entry.get("file") == f"{TUNING}/index"
    )
    assert [entry["file"] for entry in section["entries"]] == order
    assert f"{TUNING}/index" in links(site, "index")


def test_the_guides_link_to_each_other_and_to_the_tuning_pages(site):
    for guide in GUIDES.values():
        assert {*GUIDES.values(), WORKLOAD, SYSTEM} - {guide} <= set(links(site, guide))
    assert links(site, WORKLOAD).count(GUIDE) == 2
    assert GUIDE in links(site, FRAMEWORKS)


def test_the_guide_is_under_100_kb(site):
    assert (site / f"{GUIDE}.html").stat().st_size < 100_000


def test_the_home_page_sends_readers_to_the_speed_check_and_to_the_newest_release(site):
    assert links(site, "index")[0] == SPEED
    assert GUIDES[VERSIONS[-1]] in links(site, "index")


def test_the_speed_check_runs_every_load_of_amds_newest_figures():
    published = data("published")
    newest = published["sources"][-1]["vLLM"]
    rows = [row for row in published["throughput"] if row["vLLM"] == newest]
    amds = [model for model in published["references"] if model["publisher"] == "AMD"]
    assert [load for model in amds for load in model["loads"]] == rows
    for model in amds:
        assert {(load["model"], load["vLLM"]) for load in model["loads"]} == {
            (model["name"].split()[2], model["vLLM"])
        }


def test_the_speed_check_gives_the_number_to_reach(site):
    row = re.search(r"(?s)>128 / 2048<.*?</tr>", article(site, SPEED))[0]
    assert re.findall(r">([\d.]+)<", row) == ["3200", "13279.6", "11288", "9"]
    assert SPEED in links(site, PUBLISHED)


def test_only_a_model_that_needs_it_may_run_code_from_its_repository():
    for scenario in load_plan(DOCS).scenarios:
        code = "\n".join(step.code for step in scenario.steps)
        if scenario.page == GUIDE:  # MAD's script passes the flag unless it is edited out
            assert ("s/--trust-remote-code//g" in code) != scenario.variant.startswith("jais")
        elif scenario.page.startswith((GUIDE, SPEED, TUNING)):
            assert "--trust-remote-code" not in code


def test_with_no_javascript_every_variant_has_its_own_commands(site):
    for scenario in load_plan(DOCS).scenarios:
        if scenario.variant and scenario.page.startswith("how-to/"):
            copies = (site / "_variants" / scenario.page).glob(f"{scenario.variant}*.html")
            pages = (page.read_text() for page in (site / f"{scenario.page}.html", *copies))
            text = html.unescape(re.sub("<[^>]*>", "", "".join(pages)))
            for step in scenario.steps:
                assert step.hidden or step.code.strip() in text, (scenario.id, step.line)


def test_a_guide_links_to_the_newest_one_that_has_each_model_that_it_lacks(site):
    homes = {
        model["id"]: GUIDES[version] for version in VERSIONS for model in data(version)["models"]
    }
    for version in VERSIONS[1:]:
        guide = GUIDES[version]
        own = {model["id"] for model in data(version)["models"]}
        found = re.findall(r'href="([\w.-]+)\.html\?model=([^"]+)"', article(site, guide))
        expected = {(home.split("/")[-1], id_) for id_, home in homes.items() if id_ not in own}
        assert set(found) == expected


def test_every_benchmark_needs_whole_cards_and_a_whole_report_and_has_a_direction():
    for scenario in load_plan(DOCS).scenarios:
        if scenario.page in GUIDES.values():
            metrics = [step.metrics for step in scenario.steps if step.metrics]
            assert metrics, scenario.id
            assert all(one.higher or one.lower for one in metrics), scenario.id
            assert scenario.needs.vram >= 180 * 1024**3, scenario.id
            # A latency run is one batch, which cannot finish in part.
            partial = [one for one in metrics if not (one.equals or one.rows)]
            assert all(one.lower == ("avg_latency",) for one in partial), scenario.id


def test_nothing_is_verified_without_a_record(site):
    if any((DOCS / "results").rglob("*.json")):
        pytest.skip("this checkout has fetched records")
    for page in ("status", *GUIDES.values()):
        assert "not yet run on hardware" in article(site, page).lower()
        assert "Verified on" not in article(site, page)
