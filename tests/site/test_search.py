"""The site's search, in real Chromium."""

from urllib.parse import quote

import pytest
import yaml
from playwright.sync_api import expect

from tests.browser import Visit, follow, serve
from tests.site.building import DOCS

TROUBLESHOOTING = "how-to/troubleshooting.html"
ENTRIES = [
    entry
    for path in sorted(DOCS.glob("data/troubleshooting/*.yaml"))
    for entry in yaml.safe_load(path.read_text())
]
TITLES = {entry["id"]: f"Troubleshooting > {entry['title']}" for entry in ENTRIES}
# What stands before and after a message in the logs of vLLM, SGLang and the ROCm runtime.
SURROUNDINGS = [
    "{}",
    "(EngineCore_DP0 pid=4312) ERROR 03-20 17:39:14 [core.py:1100] ValueError: {}",
    "[2026-04-16 23:48:59 TP1] Scheduler hit an exception: Traceback (most recent call last): "
    'File "/sgl-workspace/sglang/python/sglang/srt/managers/scheduler.py", line 1493, in run {} '
    "Received sigquit from a child process. It usually means the child failed.",
    ":0:rocdevice.cpp :3586: 1183357 us: Callback: Queue 0x7f35e8100000 aborting with error : {}",
]
# Lines from the public reports, some in the wording of other versions, and some cut short.
REPORTED = {
    "hip-out-of-memory": "(VllmWorkerProcess pid=3633) ERROR 01-22 01:24:24 "
    "multiproc_worker_utils.py:240] torch.OutOfMemoryError: HIP out of memory. Tried to allocate "
    "896.00 MiB. GPU 6 has a total capacity of 191.98 GiB of which 668.00 MiB is free. Of the "
    "allocated memory 85.03 GiB is allocated by PyTorch",
    "free-memory": "ValueError: Free memory on device (7.34/139.72 GiB) on startup is less than",
    "context-too-long": "(EngineCore_DP0 pid=1094) ValueError: To serve at least one request with "
    "the models's max seq len (262144), (24.0 GiB KV cache is needed, which is larger than",
    "no-room-for-cache": "No available memory for the cache blocks",
    "mamba-blocks": "ValueError: max_num_seqs (1024) exceeds available Mamba cache blocks (969).",
    "memory-access-fault": "Memory access fault by GPU node-15 (Agent handle: 0xfa450e0) on "
    "address 0x7f4934aa0000. Reason: Write access to a read-only page.",
    "sram-ecc": "Memory access fault by GPU node-4 (Agent handle: 0x55d0) on address (nil). "
    "Reason: SRAM ECC failure.",
    "aperture-violation": "HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION",
    "hardware-exception": "HSA_STATUS_ERROR_EXCEPTION 0x1016",
    "gpu-hang": "HW Exception by GPU node-9 (Agent handle: 0x631351bb5a20) reason :GPU Hang",
    "linear-gemm": "RuntimeError: This GEMM is not supported!",
    "moe-gemm": "RuntimeError: ck_moe_stage2 ... device_gemm does not support this GEMM problem",
    "baton": "(Worker_TP2_EP2) [aiter] waiting for baton release at /tmp/aiter_configs/a.csv.lock",
    "worker-timeout": "TimeoutError: RPC call to sample_tokens timed out.",
    "quantization": "fp8 quantization is currently not supported in ROCm.",
    "mxfp4": "(Worker pid=71) RuntimeError: MXFP4 quantization is not supported on gfx942",
}


@pytest.fixture(scope="module")
def reader(browser, site):
    with serve(site) as address:
        reader = Visit(browser, address)
        yield reader
        reader.close()


def search(reader, words):
    page = reader.open(f"search.html?q={quote(words)}")
    expect(page.locator(".search-summary")).to_contain_text("Search finished")
    results = page.locator("ul.search > li")
    expect(results.locator(".context")).to_have_count(results.count())
    return results


def first_titles(reader, queries):
    """The title of each search's first result. One page answers them all, which is far quicker."""
    first = "query => Search._performSearch(...Search._parseQuery(query)).at(-1)?.[1]"
    first += r"?.replaceAll('\u2019', `'`)"  # Sphinx curls apostrophes.
    page = reader.open("search.html")
    page.wait_for_function("Search.hasIndex()")
    return dict(zip(queries, page.evaluate(f"all => all.map({first})", queries), strict=True))


def misled(reader, wanted):
    """The searches whose first result is not the wanted one, with the one that they got."""
    found = first_titles(reader, list(wanted))
    return {query: title for query, title in found.items() if title != wanted[query]}


def test_every_message_finds_its_entry_first_as_it_stands_in_a_log(reader):
    wanted = {
        line.format(message["text"].replace("...", value)): TITLES[entry["id"]]
        for entry in ENTRIES
        for message in entry.get("messages", [])
        for line in SURROUNDINGS
        for value in ("191.98", "0x7ee7b4200000", "/opt/venv/lib/module_moe.json")
    }
    assert len(set(wanted.values())) >= 25
    assert misled(reader, wanted) == {}


def test_lines_from_the_reports_find_their_entries_first(reader):
    wanted = {line: TITLES[entry] for entry, line in REPORTED.items()}
    assert misled(reader, wanted) == {}


def test_every_entry_is_found_by_its_title(reader):
    wanted = {entry["title"]: TITLES[entry["id"]] for entry in ENTRIES}
    assert misled(reader, wanted) == {}


def test_a_message_pasted_into_the_search_field_leads_to_its_remedy(reader):
    page = reader.open("index.html")
    page.locator(".bd-sidebar-primary input[name=q]").fill(REPORTED["hip-out-of-memory"])
    page.keyboard.press("Enter")
    follow(page.locator("ul.search a").first)
    expect(page.locator("section:target")).to_contain_text("--gpu-memory-utilization 0.85")
    expect(page.locator(".highlighted")).to_have_count(0)


@pytest.mark.parametrize(
    ("words", "address"),
    [
        ("out of memory", f"{TROUBLESHOOTING}#"),
        ("OOM", f"{TROUBLESHOOTING}#out-of-memory-oom"),
        ("troubleshooting", TROUBLESHOOTING),
        ("exec-block", "execdocs/markup.html#exec-block"),
        ("iommu=pt", "how-to/system-optimization/mi300x.html#"),
        ("kubernetes", "how-to/serving/production.html#kubernetes"),
        ("vllm:num_requests_waiting", "how-to/serving/production.html#watch-the-metrics"),
        ("pci=bfsort", "how-to/system-optimization/mi300x.html#"),
    ],
)
def test_the_page_that_explains_a_thing_comes_first_and_none_comes_twice(reader, words, address):
    links = search(reader, words).locator("> a")
    addresses = links.evaluate_all("all => all.map(link => link.href)")
    assert addresses[0].startswith(reader.address + address)
    pages = [each.partition("#")[0] for each in addresses]
    assert len(pages) == len(set(pages))


@pytest.mark.parametrize("words", ["", "...", "xyzzy plugh"])
def test_a_search_that_fits_nothing_finds_nothing(reader, words):
    assert first_titles(reader, [words]) == {words: None}


@pytest.mark.parametrize("words", ["NUMA balancing", "TunableOp", "exec-block"])
def test_an_excerpt_is_a_passage_and_its_link_leads_to_it(reader, words):
    result = search(reader, words).first
    excerpt = result.locator(".context").inner_text().strip("… ")
    assert "On this page" not in excerpt
    page = result.page
    follow(result.get_by_role("link"))
    section = page.locator("section:target")
    expect(section).to_contain_text(excerpt.partition(" · ")[0])
    expect(section).to_contain_text(words, ignore_case=True)


@pytest.mark.parametrize("version", ["0.11.1", "0.32.0", "0.6.4"])
def test_a_search_for_a_version_finds_its_guide_first(reader, version):
    expect(search(reader, version).first.get_by_role("link")).to_contain_text(f"vLLM {version}")


def test_a_search_that_names_no_build_opens_the_usual_one(reader):
    results = search(reader, "install vllm")
    page = results.page
    follow(results.locator("a[href*='install/vllm']").first)
    expect(page.locator("select").first).to_be_attached()
    assert set(page.locator("select").evaluate_all("all => all.map(e => e.selectedIndex)")) == {0}
