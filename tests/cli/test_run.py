"""`execdocs run`, as a user calls it, on harmless pages."""

import signal
import subprocess

import pytest

from tests.scenarios import is_running, unique_sleep, wait_for
from tests.support import BIN
from tests.testing.test_plugin import page, records


def test_it_shows_progress_and_ends_with_the_failures(project):
    page(project, "a", "echo the last words\nfalse")
    page(project, "b", "true")
    page(project, "c", ":requires: live\n\ntrue")
    result = project.execdocs("run", "docs", "--results", "results")
    lines = result.stdout.splitlines()
    assert result.returncode == 1
    assert [line.split()[:3] for line in lines[1:4]] == [
        ["[1/3]", "failed", "a"],
        ["[2/3]", "passed", "b"],
        ["[3/3]", "skipped", "c"],
    ]
    assert lines[5] == "docs/a.md:5: failed: exit status 1"
    assert lines[-2].startswith("skipped: c.md:6 needs a live run")
    assert ": 1 failed, 1 passed, 1 skipped in " in lines[-1]
    assert [record["outcome"] for record in records(project)] == ["failed", "passed", "skipped"]


def test_it_selects_by_path_text_and_history(project):
    for name in ("one", "sub/two", "sub/three"):
        page(project, name, "true")

    def ran(*arguments):
        result = project.execdocs("run", "--live", *arguments)
        assert result.returncode == 0, result.stderr
        return [line.split()[2] for line in result.stdout.splitlines() if line.startswith("[")]

    assert ran("docs/one.md", "docs/one.md") == ["one"]
    assert ran("docs/sub", "-k", "TWO", "--results=results") == ["sub/two"]
    assert ran("docs", "--changed", "--results=results") == ["one", "sub/three"]
    assert ran("docs", "--changed", "--results=results") == []
    (project.folder / "results/torn.json").write_text("{")
    assert "torn.json" in project.execdocs("run", "docs", "--changed", "--results=results").stderr
    assert sorted(ran("docs", "--shard=1/2") + ran("docs", "--shard=2/2")) == sorted(ran("docs"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["docs", "-k", "nope"], "no scenario's id holds `nope`"),
        (["docs/index.rst"], "there is no scenario"),
        (["docs", "--changed"], "needs --results"),
        (["docs", "--shard=0/2"], "is not K/N"),
        (["docs", "--shard=2"], "is not K/N"),
        (["docs", "--scenarios", '["guid"]'], "did you mean `guide`"),
        (["."], "--no-conf"),
        (["--no-conf", "docs/index.rst"], "no shell or Python block"),
    ],
)
def test_a_run_of_nothing_is_no_pass(project, arguments, message):
    page(project, "guide", "true")
    result = project.execdocs("run", *arguments)
    assert result.returncode == 2
    assert message in result.stderr


def test_a_fault_on_one_page_fails_the_run_but_not_another_page(project):
    page(project, "bad", ":requires: gpu=1\n\ntrue")
    page(project, "good", "true")
    result = project.execdocs("run", "docs")
    assert result.returncode == 1
    assert "did you mean `gpus`" in result.stdout
    assert "1 passed; page faults: 1" in result.stdout
    assert project.execdocs("run", "docs/good.md").returncode == 0


def test_scenarios_run_side_by_side(project, tmp_path):
    for name, other in ("ab", "ba"):
        meet = f"touch {tmp_path}/{name}; until test -e {tmp_path}/{other}; do sleep 0.05; done"
        page(project, name, f":timeout: 1m\n\n{meet}")
    assert project.execdocs("run", "docs", "--live", "-j2").returncode == 0


def test_github_gets_annotations_and_a_summary_and_obeys_no_log(project, tmp_path):
    page(project, "guide", "echo '::error::forged'\nls no-such-file")
    env = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    lines = project.execdocs("run", "docs", env=env).stdout.splitlines()
    stop, resume, annotation = [line for line in lines if line.startswith("::")]
    assert resume == f"::{stop.removeprefix('::stop-commands::')}::"
    assert lines.index(stop) < lines.index("    ::error::forged") < lines.index(resume)
    assert annotation.startswith("::error file=docs/guide.md,line=5,")
    assert "No such file" in annotation
    assert "No such file" in (tmp_path / "summary.md").read_text()


def test_a_reader_who_leaves_early_changes_no_verdict(project):
    page(project, "guide", "sleep 0.3; false")
    command = f"set -o pipefail; {BIN}/execdocs run docs --live | head -1"
    assert subprocess.run(["bash", "-c", command], cwd=project.folder).returncode == 1


@pytest.mark.parametrize("jobs", ["-j1", "-j2"])
def test_a_signal_stops_what_runs_and_begins_no_more(project, jobs):
    sleep = unique_sleep()
    for name in "abc":
        page(project, name, f"trap '' TERM; {sleep}")
    command = [BIN / "execdocs", "run", "docs", "--live", "--results=results", "--grace=999", jobs]
    with subprocess.Popen(command, cwd=project.folder, stdout=subprocess.PIPE, text=True) as run:
        wait_for(lambda: is_running(sleep))
        run.send_signal(signal.SIGTERM)
        assert "not begun" in run.communicate(timeout=100)[0]
    assert run.returncode == 130
    assert not is_running(sleep)
    assert "passed" not in {record["outcome"] for record in records(project)}


def test_a_run_that_only_skips_has_tested_nothing(project):
    page(project, "guide", ":requires: reboot\n\ntrue")
    for flags in ([], ["--strict"]):
        result = project.execdocs("run", "docs", "--live", *flags)
        assert (result.returncode, "nothing was tested" in result.stderr) == (2, True)
    for flags in (["--shard=1/1"], ["--changed", "--results=results"]):
        assert project.execdocs("run", "docs", "--live", *flags).returncode == 0


def test_changed_rehearses_what_an_edit_to_a_stand_in_touches(project):
    project.configure('execdocs_standins = "standins"')
    for name in ("acme", "bolt"):
        project.write(f"standins/{name}.yaml", f"command: {name}\nsource: a test")
        page(project, name, name)
    page(project, "partly", "true", ":requires: live\n\ntrue")
    page(project, "unchecked", "# true")

    def ran():
        lines = project.execdocs("run", "docs", "--changed", "--results=out").stdout.splitlines()
        return [" ".join(line.split()[1:3]) for line in lines if line.startswith("[")]

    assert ran() == ["passed acme", "passed bolt", "skipped partly", "skipped unchecked"]
    project.write("standins/bolt.yaml", "command: bolt\nsource: a test\ndoes: [prints: x]")
    assert ran() == ["passed bolt", "skipped unchecked"]
    for path in (project.folder / "out").glob("*.json"):  # as if another execdocs had run them
        path.write_text(path.read_text().replace('"*": "', '"*": "0'))
    assert len(ran()) == 4


@pytest.mark.parametrize("mode", [[], ["--live"]])
def test_changed_sees_an_edit_in_the_folder_to_start_in(project, mode):
    project.write("guide.md", "```shell\nsh tool.sh\n```")
    flags = ["--no-conf", "docs", "--changed", "--results=out", "--start-in=docs", *mode]
    for status in (0, 1):
        project.write("tool.sh", f"exit {status}")
        assert project.execdocs("run", *flags).returncode == status


@pytest.mark.parametrize("mode", [[], ["--live"]])
def test_a_pass_with_a_folder_to_start_in_spares_no_run_without_it(project, mode):
    project.write("guide.md", "```shell\ncat conf.py\n```")
    flags = ["--no-conf", "docs", "--changed", "--results=out", *mode]
    assert project.execdocs("run", *flags, "--start-in=docs").returncode == 0
    assert "from a prepared folder" in project.execdocs("report", "out").stdout
    assert project.execdocs("run", *flags).returncode == 1


@pytest.mark.parametrize("command", ["run --live --no-conf docs", "list --no-conf docs", "--help"])
def test_a_full_disk_is_told_in_one_line(project, command):
    project.write("guide.md", "```shell\ntrue\n```")
    result = subprocess.run(
        f"{BIN}/execdocs {command} >/dev/full", shell=True, cwd=project.folder, capture_output=True
    )
    message = b"execdocs: cannot write the output: No space left on device\n"
    assert (result.returncode, result.stderr) == (2, message)
