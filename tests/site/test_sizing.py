"""The sizing page: its arithmetic against published logs, its data's check, and what it shows."""

import re
import runpy
import shutil

import pytest
import yaml

from tests.browser import Visit, chromium, follow, serve
from tests.site.building import DOCS
from tests.support import Project

PAGE = "how-to/serving/sizing"
kv_cache = runpy.run_path(str(DOCS / "sphinx/kv_cache.py"))
concurrency, divide_memory = kv_cache["concurrency"], kv_cache["divide_memory"]
DATA = yaml.safe_load((DOCS / "data/checkpoints.yaml").read_text())
DEFAULTS = yaml.safe_load((DOCS / "data/serving/sizing.yaml").read_text())


def server(gpus=1, number_bytes=2, tokens_in_flight=32768):
    """With the utilization of the older versions that wrote the logs."""
    return kv_cache["Server"](gpus, number_bytes, 0.9, 16, tokens_in_flight)


def layers(shape):
    return DATA["shapes"][shape]["layers"]


# Each is the log's "Available KV cache memory", its context, and the requests that it then gave.
LOGS = {
    # https://github.com/vllm-project/vllm/issues/10517
    "full": ("llama-8b", server(), 3.81, 20000, 1.56),
    "full, too small": ("llama-8b", server(), 2.89, 29000, 0.82),
    # vllm-project/recipes at 8959cf6, moonshotai/Kimi-K2-Think.md: 715,072 tokens.
    "latent": ("kimi-k2", server(gpus=8), 46.80, 262144, 715072 / 262144),
    # https://github.com/noonghunna/club-3090/issues/612
    "linear": ("qwen3-6-35b", server(number_bytes=1), 5.98, 131072, 567978 / 131072),
    # Notes on GitHub, in a repository whose name we lack. To find them, search for their line
    # "Maximum concurrency for 98,304 tokens per request: 6.73x". vLLM 0.19 had one batch in flight.
    "sliding": ("gemma-4-26b", server(number_bytes=1, tokens_in_flight=2048), 8.29, 98304, 6.73),
}


@pytest.mark.parametrize("kind", LOGS)
def test_the_cache_holds_what_a_published_log_says(kind):
    shape, settings, available, context, logged = LOGS[kind]
    assert concurrency(layers(shape), settings, context, available) == pytest.approx(
        logged, abs=0.005
    )


@pytest.mark.parametrize(
    ("repo", "settings", "reported"),
    [
        # ROCm/rocm-blogs at c9a603f, blogs/artificial-intelligence/vllm-optimize: Llama 3 8B.
        ("meta-llama/Llama-3.1-8B-Instruct", server(), 78897 * 16),
        ("meta-llama/Llama-3.1-8B-Instruct", server(number_bytes=1), 157794 * 16),
        # https://github.com/vllm-project/recipes/pull/273
        ("MiniMaxAI/MiniMax-M2.5", server(gpus=2), 497600),
    ],
)
def test_the_whole_estimate_is_a_little_below_the_tokens_seen_on_an_mi300x(
    repo, settings, reported
):
    checkpoint = DATA["checkpoints"][repo]
    gpu, working = DEFAULTS["gpu_gib"]["MI300X"], DEFAULTS["working_gib"]
    cache = divide_memory(settings, checkpoint["gb"], gpu, working)["cache"]
    tokens = 1024 * concurrency(layers(checkpoint["shape"]), settings, 1024, cache)
    assert 4 <= round(100 * (1 - tokens / reported)) <= 6


@pytest.mark.parametrize(
    ("shape", "settings", "size"),
    [
        ("llama-70b", server(gpus=8), 1024 * 80 * 256 * 2),
        ("deepseek-v3", server(gpus=1), 1024 * 61 * 576 * 2),
        ("deepseek-v3", server(gpus=8), 1024 * 61 * 576 * 2),
        ("glm-5-2", server(gpus=8, number_bytes=1), 1024 * (78 * 576 + 21 * 132)),
        # Four KV heads on eight GPUs: each is kept twice.
        ("minimax-m3", server(gpus=8), 1024 * (60 * 512 + 57 * 256)),
        # 39 sliding layers are padded to five groups of nine. A full layer's page takes 32 tokens.
        ("mimo-v2-flash", server(), 9 * 16 * 8 * 320 * 2 * (32 + 5 * 65)),
    ],
)
def test_a_request_of_1024_tokens_takes_what_vllms_rules_give(shape, settings, size):
    assert kv_cache["request_gib"](layers(shape), settings, 1024) * 2**30 == size


def test_every_model_of_every_release_has_a_size_to_check():
    for path in (DOCS / "data/vllm").glob("[0-9]*.yaml"):
        repos = {model["repo"] for model in yaml.safe_load(path.read_text())["models"]}
        assert repos <= set(DATA["checkpoints"]), path.name


def test_data_that_cannot_work_fails_the_check_at_its_line(tmp_path):
    project = Project(tmp_path)
    for part in ("data", "include", "sphinx"):
        shutil.copytree(DOCS / part, project.docs / part)
    project.write(f"{PAGE}.rst", (DOCS / f"{PAGE}.rst").read_text())
    project.write("sphinx/_toc.yml.in", f"root: index\nentries:\n  - file: {PAGE}\n")
    project.write("conf.py", (DOCS / "conf.py").read_text())
    assert project.execdocs("check", "docs").returncode == 0
    served = "data/serving/models.yaml"
    slips = [
        ("data/vllm/0.6.4.yaml", "id: llama-3.1-405b\n", "gpus: 8", "gpus: 1", "405B does not fit"),
        (served, "id: glm-4.7", "gpus: 8", "gpus: 4", "4.7 does not fit"),
        (served, "id: llama-3.3", "gpus: 1", "gpus: 1\n    context: 131072", "131,072"),
        (served, "id: mimo", "repo: ", "repo: x", "give the size of"),
        ("data/vllm/0.32.0.yaml", "id: qwen3-32b", "repo: ", "repo: x", "give the size of"),
        ("data/vllm/published.yaml", "id: qwen3-30b", "repo: ", "repo: x", "give the size of"),
        ("data/mi300x/parallelism.yaml", "id: qwen3-8b-tp8", "repo: ", "repo: x", "give the size"),
        ("sphinx/standins/vllm.yaml", "does:", 'prints: "0.', 'prints: "0.0.', "newest image has"),
    ]
    expected = []
    for name, entry, right, wrong, message in slips:
        text = (project.docs / name).read_text()
        at = text.index(right, text.index(entry))
        project.write(name, text[:at] + wrong + text[at + len(right) :])
        line = text[:at].count("\n") + 1
        expected.append(f"{name}:{line}: bad-data: .*{message}")

    result = project.execdocs("check", "docs")

    assert result.returncode == 1
    assert [each for each in expected if not re.search(each, result.stdout + result.stderr)] == []


@pytest.fixture(scope="module")
def browsing(site):
    with serve(site) as address, chromium() as browser:
        yield browser, address


@pytest.fixture
def visit(browsing):
    visit = Visit(*browsing, width=390)
    yield visit
    assert visit.errors == visit.outside_requests == []
    visit.close()


def figures(page):
    return page.locator("#sizing dd").all_inner_texts()


def verdict(page):
    return page.locator(".sizing-verdict").inner_text()


def widths(page):
    """The bar's parts, and then where its line stands, in hundredths of the bar."""
    bar = page.locator(".sizing-bar").bounding_box()
    *parts, line = (each.bounding_box() for each in page.locator(".sizing-bar > *").all())
    lengths = [*(part["width"] for part in parts), line["x"] + line["width"] - bar["x"]]
    return [round(100 * length / bar["width"]) for length in lengths]


def test_the_figures_and_the_bar_follow_each_choice(visit):
    page = visit.open(f"{PAGE}.html?model=llama-3.3-70b")
    assert figures(page) == ["130.4 GiB", "10.0 GiB", "36.3 GiB", "15.4 GiB", "10.0 GiB"]
    assert widths(page) == [68, 5, 19, 8, 100]
    assert verdict(page) == "Fits, and holds about 3 requests of 32,768 tokens at once."
    for label, choice, words in [
        ("Context length", "131,072", "not one request of 131,072"),
        ("KV cache precision", "FP8", "about 1 request of"),
        ("GPU", "MI325X", "about 4 requests"),
        ("Number of GPUs", "8", "about 83 requests"),
    ]:
        page.get_by_label(label, exact=True).select_option(label=choice)
        assert words in verdict(page)
    assert "about 83 requests" in verdict(visit.open(page.url.removeprefix(visit.address)))
    assert not visit.scrolls_sideways()
    assert visit.findings("article") == []


def test_weights_that_do_not_fit_push_the_bar_past_the_line(visit):
    page = visit.open(f"{PAGE}.html?model=deepseek-r1&gpus=2&context=nonsense")
    assert verdict(page) == "Does not fit: each GPU is 152.3 GiB short, before any KV cache."
    assert widths(page) == [93, 3, 0, 4, 56]


def test_a_model_starts_as_it_is_served_and_the_choice_goes_on_to_the_guide(visit):
    page = visit.open(f"{PAGE}.html?model=gemma-4-31b")
    assert verdict(page).endswith("Once past their prompts, up to 33 fit.")
    picker = page.locator("select[name=model]")
    picker.select_option("hy3")
    assert not page.locator("#sizing").is_visible()
    assert page.get_by_text("We could not get the dimensions of Hy3").is_visible()
    picker.select_option("glm-5.2_fp8")
    assert page.url.endswith("gpu=MI300X&gpus=8&context=32768&cache=1")
    assert "takes 80%" in page.locator(".sizing-caption").inner_text()
    for guide in ("Serve a current model", "Check accuracy", "Choose an operating point"):
        follow(page.locator("article").get_by_role("link", name=guide).first)
        assert picker.input_value() == "glm-5.2_fp8"


def test_with_no_javascript_the_tables_have_every_model_and_choice(browsing):
    visit = Visit(*browsing, java_script_enabled=False)
    page = visit.open(f"{PAGE}.html")
    assert not page.locator("#sizing").is_visible()
    glance = page.locator("#every-model-at-a-glance")
    rows = glance.locator("tr", has_text="Llama 3.3 70B").all_inner_texts()
    assert [row.split()[3:] for row in rows] == [["1", "14", "3", "0"], ["1", "38", "9", "2"]]
    tables = "".join(glance.locator("table").all_inner_texts())
    models = yaml.safe_load((DOCS / "data/serving/models.yaml").read_text())["models"]
    assert [model["name"] for model in models if model["name"] not in tables] == []
    follow(page.get_by_role("link", name="Llama 3.3 70B"))
    row = page.locator("tr", has_text=re.compile(r"8 . MI325X\s*FP8"))
    assert row.inner_text().split()[-1] == "83"
    visit.close()
