"""`pytest --execdocs`, as a user calls it, on harmless pages."""

import json
import re
import signal
import xml.etree.ElementTree as ET

import pytest

from sphinxext.execdocs.run.runner import Runner
from tests.support import ROOT
from tests.topology import Topology

LIVE, RESULTS = "--execdocs-live", "--execdocs-results=results"


def page(project, name, *blocks):
    """Each block is its options, if any, then a blank line and its code."""
    fences = (f"```{{exec-block}} shell\n{block}\n```" for block in blocks)
    project.write(f"{name}.md", "\n\n".join([f"# {name}", *fences]) + "\n")


def records(project):
    found = [json.loads(path.read_text()) for path in project.folder.glob("results/*.json")]
    return sorted(found, key=lambda record: record["started"])


def test_a_failure_reads_like_a_compiler_error(project):
    project.write("data.yaml", "sizes: [{id: small, name: S, n: 1}, {id: large, name: L, n: 2}]")
    project.write(
        "guide.rst",
        """
        Guide
        =====

        .. catalog:: data.yaml

        .. variants:: size in sizes

        .. code-block:: shell

           echo the last words
           test {{ size.n }} = 1
        """,
    )
    result = project.pytest(RESULTS)
    assert result.returncode == 1
    assert (
        "docs/guide.rst:11: failed: exit status 1\n  scenario: guide[large]\n  variant: large\n"
        "  mode: rehearsal\n  command:\n    test 2 = 1\n  end of the output:\n    the last words\n"
    ) in result.stdout
    assert ".py" not in result.stdout
    assert result.stdout.count("execdocs: rehearsal, ") == 2
    assert [(r["scenario"], r["mode"], r["outcome"], r["format"]) for r in records(project)] == [
        ("guide[small]", "rehearsal", "passed", 1),
        ("guide[large]", "rehearsal", "failed", 1),
    ]
    assert "1 failed, 1 deselected" in project.pytest("--lf", "-k", "large").stdout


def test_only_scenarios_are_collected_from_any_folder_of_pages(project):
    marker = project.folder / "escaped"
    project.write(
        "test_guide.rst", f"T\n=\n\n.. only:: latex\n\n   >>> open({str(marker)!r}, 'w')\n"
    )
    project.write("test_module.py", "def test_nothing(): assert False")
    page(project, "build/guide", "true")
    result = project.pytest("docs/test_guide.rst", "--doctest-glob=*.rst", "-v")
    assert "1 passed" in result.stdout.splitlines()[-1]
    assert not marker.exists()
    one = project.run("pytest", "--execdocs", "docs/build/guide.md::build/guide")
    assert "1 passed" in one.stdout
    assert "execdocs:" not in project.run("pytest", "docs/build").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--execdocs-changed"], "needs --execdocs-results"),
        (["--execdocs-shard=3/2"], "K from 1 to N"),
        (['--execdocs-scenarios=["guid"]'], "did you mean `guide`"),
        (["."], "conf.py"),
    ],
)
def test_misuse_is_explained(project, arguments, message):
    page(project, "guide", "true")
    result = project.pytest(*arguments)
    assert result.returncode == pytest.ExitCode.USAGE_ERROR
    assert message in result.stderr
    assert "Traceback" not in result.stderr


def test_pytest_does_not_rewrite_the_engine(project):
    page(project, "guide", "true")
    (project.folder / "conftest.py").write_text(
        "import sys\ndef pytest_sessionfinish():\n"
        "    print(type(sys.modules['sphinxext.execdocs.run.runner'].__loader__))"
    )
    assert "SourceFileLoader" in project.pytest(LIVE, env={"PYTEST_ADDOPTS": ""}).stdout


def test_a_page_error_is_shown_once_under_xdist(project):
    page(project, "guide", ":requires: gpu=1\n\ntrue")
    result = project.pytest("-n2", "-rN")
    assert result.returncode != 0
    assert (result.stdout + result.stderr).count("did you mean `gpus`") == 1


def test_needs(project):
    page(project, "root", ":requires: root\n\ntrue")
    page(project, "reboot", ":requires: reboot\n\ntrue")
    page(project, "token", ':requires: env=SOME_TOKEN\n\ntest -n "$SOME_TOKEN"')
    page(project, "torch", "true", ':requires: live\n\ntest -n "$REAL"')

    def outcomes(*arguments, **env):
        lines = project.pytest("-v", *arguments, env=env).stdout.splitlines()
        return [line.split()[1] for line in lines if line.startswith("docs/") and "::" in line]

    assert outcomes() == ["PASSED", "PASSED", "PASSED", "SKIPPED"]
    assert outcomes(LIVE, REAL="1") == ["SKIPPED", "SKIPPED", "SKIPPED", "PASSED"]
    assert outcomes(LIVE, "--execdocs-strict", REAL="1") == [
        "SKIPPED",
        "FAILED",
        "FAILED",
        "PASSED",
    ]
    assert outcomes(LIVE, "--execdocs-allow=root", SOME_TOKEN="abc") == [
        "SKIPPED",
        "PASSED",
        "PASSED",
        "FAILED",
    ]


def test_changed_resumes_and_shards_partition(project):
    for name in "abc":
        page(project, name, f"echo {name}")
    for shard in ("1/2", "2/2"):
        assert (
            project.pytest(RESULTS, "--execdocs-changed", f"--execdocs-shard={shard}").returncode
            == 0
        )
    assert sorted(record["scenario"] for record in records(project)) == ["a", "b", "c"]
    assert project.pytest(RESULTS, "--execdocs-changed").returncode == 0
    page(project, "b", "echo edited")
    project.pytest(RESULTS, "--execdocs-changed")
    assert [record["scenario"] for record in records(project)[3:]] == ["b"]
    assert "3 passed" in project.pytest(RESULTS, "--execdocs-changed", LIVE).stdout


def test_a_rerun_that_passes_is_flaky(project):
    page(project, "guide", f"test -e {project.folder}/seen || ! touch {project.folder}/seen")
    result = project.pytest(LIVE, RESULTS, "--execdocs-reruns=2")
    assert result.returncode == 0
    assert "flaky: passed at attempt 2 (guide)" in result.stdout
    assert [(r["outcome"], r["attempt"]) for r in records(project)] == [
        ("failed", 1),
        ("passed", 2),
    ]


def test_secrets_stay_out_of_the_terminal_and_junit(project):
    page(project, "guide", ":requires: env=ODD_NAME\n\necho $ODD_NAME $MY_PASSWORD; false")
    env = {"ODD_NAME": "first-secret", "MY_PASSWORD": "second-secret"}
    result = project.pytest(LIVE, "-s", "-l", "--full-trace", "--junitxml=junit.xml", env=env)
    assert result.stdout.count("*** ***") >= 2
    failure = ET.parse(project.folder / "junit.xml").find(".//failure")
    assert "*** ***" in failure.text
    assert (
        "-secret" not in result.stdout + result.stderr + (project.folder / "junit.xml").read_text()
    )


def test_parallel_scenarios_never_share_a_gpu(project, tmp_path):
    topology = Topology(tmp_path / "sys", cards=3)
    held = tmp_path / "held"
    held.mkdir()
    claim = f"mkdir {held}/$ROCR_VISIBLE_DEVICES"
    together = f"until test $(ls {held} | wc -l) = 3; do sleep 0.05; done"
    for name in "abc":
        page(project, name, f":requires: gpus=1, arch=gfx942\n:timeout: 2m\n\n{claim}\n{together}")
    result = project.pytest(LIVE, RESULTS, "-n3", env=topology.env)
    assert "live, with simulated GPUs: 3 passed" in result.stdout, result.stdout
    assert sorted(path.name for path in held.iterdir()) == ["0", "1", "2"]
    hosts = [record["host"] for record in records(project)]
    assert all((h["gpus"], h["product"], h["simulated"]) == (1, "MI300X", True) for h in hosts)


def test_figures_are_recorded_live_only_and_a_regression_fails(project):
    page(
        project,
        "guide",
        ':metrics: out.json\n:higher: speed\n\necho "{\\"speed\\": ${SPEED:-1}}" >out.json',
    )
    assert project.pytest(RESULTS).returncode == 0
    statuses = [
        project.pytest(LIVE, RESULTS, env={"SPEED": n}).returncode for n in ("100", "95", "50")
    ]
    assert statuses == [0, 0, 1]
    assert [list(r["metrics"].values()) for r in records(project)] == [[], [100], [95], [50]]


def test_a_page_with_a_fault_fails_and_the_others_run(project):
    page(project, "bad", ":requires: gpu=1\n\ntrue")
    page(project, "good", "true")
    assert "1 failed, 1 passed" in project.pytest("-k", "good").stdout


def test_the_manual_s_recipe_for_sybil_needs_no_sphinx(project):
    (project.folder / "README.md").write_text(
        "# Read me\n\n```bash\nname=world\n```\n\n```console\n$ echo hello $name\n"
        "hello world\n```\n\n```sh\ntrue\ndocker run --no-such-flag image\n```\n"
    )
    (project.folder / "other.md").write_text("```console\necho no prompt\n```\n")
    manual = "".join(path.read_text() for path in (ROOT / "docs/execdocs").glob("*.md"))
    recipe = re.search(r"(?s)\n(from sybil import .*?)```", manual)[1]
    (project.folder / "conftest.py").write_text(
        recipe.replace("README.md", "*.md") + "def pytest_sessionfinish():\n"
        "    import sys\n"
        "    assert 'sphinx' not in sys.modules\n"
    )
    result = project.run("pytest", "README.md", "other.md")
    assert "2 failed, 2 passed" in result.stdout, result.stdout + result.stderr
    assert "README.md:14: failed" in result.stdout
    assert "other.md:2: failed: this line of a `console` block follows no prompt" in result.stdout
    assert "Traceback" not in result.stderr


def test_a_session_in_this_process_leaves_nothing_behind(project, capfd, monkeypatch):
    for name in ("a", "b", "ignored/c"):
        page(project, name, "true")
    page(project, "left-out", "false")
    project.write("results/torn.json", "{")
    calls, run = [], Runner.run

    def noting(runner, scenario, following):
        calls.append((scenario.id, following and following.id, runner))
        return run(runner, scenario, following)

    monkeypatch.setattr(Runner, "run", noting)
    monkeypatch.chdir(project.docs)
    flags = [LIVE, RESULTS, "--execdocs-changed", '--execdocs-scenarios=["a", "b", "ignored/c"]']
    flags += ["--ignore=ignored", "--junitxml=junit.xml", "-o", "junit_family=xunit1"]
    assert pytest.main(["--execdocs", str(project.docs), *flags]) == 0
    out, err = capfd.readouterr()
    assert ("2 passed, 1 deselected" in out, "torn-record" in err) == (True, True)
    assert [call[:2] for call in calls] == [("a", "b"), ("b", None)]
    assert not calls[0][2].close.alive
    assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL
    test = ET.parse(project.docs / "junit.xml").find(".//testcase")
    assert (test.get("line"), test.find(".//property").get("value")) == ("3", "live")
    assert pytest.main(["--execdocs", str(project.docs), *flags[:3]]) == 1
