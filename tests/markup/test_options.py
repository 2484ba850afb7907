"""`:file:`, `:equals:`, `:rows:`, offered files and checkouts, from the page to the plan."""

import pytest

from sphinxext.execdocs.extract import load_plan
from sphinxext.execdocs.plan import InputError
from sphinxext.execdocs.plan.options import OPTIONS
from tests.reading import read


def block(language, code, **options):
    lines = "".join(f"   :{name}: {value}\n" for name, value in options.items())
    return f".. exec-block:: {language}\n{lines}\n   {code}\n\n"


@pytest.mark.parametrize("language", ["yaml", "shell", ""])
def test_a_block_in_any_language_is_saved_as_a_file(project, language):
    page = ".. catalog:: models.yaml\n\n.. variants:: m in models\n\n"
    reading = read(project, page + block(language, "{{ m.repo }}", file="{{ m.id }}.yaml"))
    [step] = reading.scenarios["guide[large]"].steps
    assert (step.language, step.file, step.code) == ("file", "large.yaml", "acme/Large-70B")


def test_exact_figures_and_rows(project):
    exact = "completed [tp=8, rate=4] = 200, failed=0"
    page = block("shell", "bench", metrics="out.json", equals=exact, rows=27)
    [step] = read(project, page).scenarios["guide"].steps
    assert step.metrics.equals == (("completed [tp=8, rate=4]", 200), ("failed", 0))
    assert step.metrics.rows == 27


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(("equals", text) for text in ("", "failed", "=0", "a=b", "a=nan", "a=1 b=2", "a=1, a=2")),
        *(("rows", text) for text in ("0", "2.5")),
        *(("file", text) for text in ("", "etc/", "..", "a\nb")),
        *(("timeout", text) for text in ("0s", "5s or so")),
        *(("reference", value) for value in ([1], {"a": True}, {"a": "1"}, {"a": float("inf")})),
        ("exit", "+1"),
        ("tolerance", "50"),
    ],
)
def test_values_that_cannot_be_read(name, text):
    with pytest.raises(ValueError, match=r"\w"):
        OPTIONS[name].read(text)


def test_options_that_do_not_go_together(project):
    page = block("shell", "a", rows=1) + block("shell", "b", file="b.sh", exit=1)
    assert [finding.message for finding in read(project, page).findings] == [
        ":rows: needs :metrics:",
        ":file: cannot go with :exit:",
    ]


def test_a_changed_download_changes_the_fingerprint(project):
    project.write("sub/guide.rst", block("shell", "bash check.sh"))
    [plain] = load_plan(project.docs).scenarios
    links = ":download:`check.sh` :download:`https://example.org/a.sh`\n\n"
    project.write("sub/guide.rst", links + block("shell", "bash check.sh"))
    assert load_plan(project.docs).scenarios[0].fingerprint == plain.fingerprint
    fingerprints = {plain.fingerprint}
    for text in ("true", "false"):
        project.write("sub/check.sh", text)
        [scenario] = load_plan(project.docs).scenarios
        fingerprints.add(scenario.fingerprint)
    assert len(fingerprints) == 3
    assert [name for name, _ in scenario.downloads] == ["sub/check.sh"]


def test_checkouts(project):
    project.configure("execdocs_repositories = {'https://example.org/a': '../a'}")
    checkouts = load_plan(project.docs).checkouts
    assert checkouts == (("https://example.org/a", str(project.folder / "a")),)
    project.configure("execdocs_repositories = ['a']")
    with pytest.raises(InputError, match="must map URLs to folders"):
        load_plan(project.docs)


def test_a_comma_in_nested_brackets_does_not_end_a_column(project):
    columns = "id | replace(name | default('x'), 'y') as Both, [1, gpus][1] as GPUs"
    page = f".. catalog:: models.yaml\n\n.. data-table:: models\n   :columns: {columns}\n"
    assert read(project, page).doctree().astext().split()[:4] == ["Both", "GPUs", "small", "1"]
