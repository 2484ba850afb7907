"""A release is one data file and one short page, and the rest of the site follows from them."""

import html
import re
import shutil
import subprocess

import pytest
import yaml

from sphinxext.execdocs.data import load_catalog, matching_files
from sphinxext.execdocs.extract import load_plan
from tests.site.building import DOCS, GUIDE, keep_models, sphinx

DATA = DOCS / "data/vllm"
FILES = matching_files(DATA, "[0-9]*.yaml")
RELEASES = {path.stem: yaml.safe_load(path.read_text()) for path in FILES}
NEWEST = FILES[-1].stem
# It sorts last as a version, and before the newest as text.
NEXT = "0.100.0"


def articles(site):
    """The HTML of each page's own text, less the manual's pages."""
    pages = (
        path for path in site.rglob("*.html") if "execdocs" not in path.parts[len(site.parts) :]
    )
    found = {path: re.search(r"(?s)<article.*</article>", path.read_text()) for path in pages}
    return {str(path.relative_to(site))[:-5]: match[0] for path, match in found.items() if match}


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


@pytest.mark.long
def test_a_release_is_two_files_and_every_newest_follows(tmp_path):
    docs, site = tmp_path / "docs", tmp_path / "site"
    shutil.copytree(DOCS, docs, ignore=shutil.ignore_patterns("results", "__pycache__"))
    keep_models(docs / "data/vllm/0.6.4.yaml", "llama-2-7b")
    keep_models(docs / "data/serving/models.yaml", "llama-3.1-8b", "hy3")
    old_page, new_page = f"{GUIDE}-{NEWEST}", f"{GUIDE}-{NEXT}"
    old_tag = RELEASES[NEWEST]["image"]["tag"]
    new_tag = old_tag.replace(NEWEST, NEXT)
    # Built before the change too: a page that Sphinx does not read again must follow as well.
    assert sphinx("-W", docs, site, cwd=tmp_path).returncode == 0
    before = articles(site)

    for name in (f"data/vllm/{NEWEST}.yaml", f"{old_page}.rst"):
        text = (docs / name).read_text().replace(NEWEST, NEXT)
        (docs / name.replace(NEWEST, NEXT)).write_text(text)
    standin = docs / "sphinx/standins/vllm.yaml"
    standin.write_text(standin.read_text().replace(NEWEST, NEXT))
    result = sphinx("-W", docs, site, cwd=tmp_path)

    assert result.returncode == 0, result.stderr
    after = articles(site)
    assert "uses AMD\N{RIGHT SINGLE QUOTATION MARK}s newest" in text_of(after[new_page])
    assert f"the newest image, which has vLLM {NEXT}" in text_of(after[old_page])
    assert "s newest rocm/vllm" not in text_of(after[old_page])
    listing_every_release = {old_page, GUIDE.replace("benchmark", "releases")}
    for page, article in after.items():
        for target in re.findall(r'href="([^"]*)#vllm-benchmark-newest"', article):
            assert target.endswith(f"{NEXT}.html") or (page, target) == (new_page, ""), page
        for target, words in re.findall(r'(?s)<a [^>]*href="([^"#]+)[^>]*>(.*?)</a>', article):
            assert NEWEST not in target or "newest" not in words, page
        for passage in re.split(r"</(?:p|li|h\d|figcaption)>", article):
            for sentence in text_of(passage).split(". "):
                assert not ("newest" in sentence and NEWEST in sentence), (page, sentence)
        if page not in listing_every_release and old_tag in text_of(before.get(page, "")):
            assert new_tag in text_of(article), page
            assert old_tag not in text_of(article), page
    for page in (GUIDE, *listing_every_release):
        assert f'href="vllm-benchmark-{NEXT}.html"' in after[page]
    for page in after:
        whole = (site / f"{page}.html").read_text()
        assert set(re.findall(r"vLLM ([\d.]+) \(newest\)", whole)) <= {NEXT}, page
    assert f'href="{new_page}.html"' in (site / "index.html").read_text().split("<article")[0]
    assert any(new_tag in path.read_text() for path in (site / "_scripts" / new_page).iterdir())


def test_each_tag_stands_in_one_place():
    others = yaml.safe_load((DATA / "releases.yaml").read_text())["images"]
    tags = [image["tag"] for image in [*others, *(each["image"] for each in RELEASES.values())]]
    sources = [path for path in DOCS.rglob("*") if path.suffix in {".rst", ".md", ".yaml", ".in"}]
    everything = "\n".join(path.read_text() for path in sources)
    assert {tag: everything.count(tag.split(":")[1]) for tag in tags} == dict.fromkeys(tags, 1)


def test_no_guide_passes_data_to_the_shell_unchecked():
    pages = [*(DOCS / "include").rglob("*.rst"), *(DOCS / GUIDE).parent.iterdir()]
    assert [page.name for page in pages if re.search(r"\|\s*raw", page.read_text())] == []


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("    env:", "    evn:", "`evn` is not a key here; did you mean `env`?"),
        ("gpus: 1", "gpus: 3", "3 is not one of [1, 2, 4, 8]"),
        ("flags: [--dtype, float16]", "flags: --dtype float16", "is not of type 'array'"),
        ("[--dtype, float16]", "[--dtype float16]", "does not match"),
        ("{VLLM_ROCM_USE_AITER: 1}", "VLLM_ROCM_USE_AITER=1", "is not of type 'object'"),
        ("precision: float8", "precision: fp8", "is not one of"),
        ("  run_flags:", "  run_flag: []\n  run_flags:", "did you mean `run_flags`?"),
    ],
)
def test_the_schema_refuses_a_slip_at_its_line(tmp_path, right, wrong, message):
    text = FILES[-1].read_text()
    (tmp_path / "release.yaml").write_text(text.replace(right, wrong, 1))
    [finding] = load_catalog(tmp_path / "release.yaml", DATA / "release.schema.yaml").findings
    assert finding.line == text[: text.index(right)].count("\n") + 1
    assert message in finding.message


def test_a_slip_in_a_release_stops_its_guide(copy):
    data = copy.docs / "data/vllm/0.6.4.yaml"
    data.write_text(data.read_text().replace("gpus: 1", "gpus: 3", 1))
    result = copy.execdocs("check", "docs")
    assert result.returncode == 1
    assert re.search(r"0\.6\.4\.yaml:\d+: schema: .*gpus", result.stdout)


def test_every_model_has_one_gate_in_all_releases():
    facts = {}
    for model in (model for release in RELEASES.values() for model in release["models"]):
        fact = model.get("gated")
        assert facts.setdefault(model["repo"], fact) == fact, model["repo"]
        assert model.get("gated") or not model["repo"].startswith("meta-llama/")


def test_a_model_that_is_called_float16_runs_in_it():
    for model in (model for release in RELEASES.values() for model in release["models"]):
        if model["precision"] == "float16" and "flags" in model:
            assert model["flags"][model["flags"].index("--dtype") + 1] == "float16", model["id"]


@pytest.mark.parametrize(
    ("page", "module", "passes"),
    [
        (GUIDE, "6.8.5", True),
        (GUIDE, "6.14.14.30100100", True),
        (GUIDE, "6.16.13", False),
        (f"{GUIDE}-0.11.1", "6.7.0", False),
        (f"{GUIDE}-0.11.1", "6.10.5", True),
        (f"{GUIDE}-0.11.1", "7.1.9.31600000", False),
        (f"{GUIDE}-0.32.0", "6.12.12", False),
        (f"{GUIDE}-0.32.0", "7.1.9.31600000", True),
        (f"{GUIDE}-0.32.0", None, True),
    ],
)
def test_the_driver_check(tmp_path, page, module, passes):
    path = "/sys/module/amdgpu/version"
    scenario = next(each for each in load_plan(DOCS).scenarios if each.page == page)
    [code] = [step.code for step in scenario.steps if path in step.code]
    if module:
        (tmp_path / "version").write_text(f"{module}\n")
    command = ["bash", "-c", code.replace(path, "version")]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode == 0, "out of range" in result.stdout) == (passes, not passes)
