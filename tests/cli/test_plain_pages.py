"""list, script, run and survey on plain pages, in this process."""

import gc
import json
import re
import sys

import pytest

from sphinxext.execdocs.cli import main
from sphinxext.execdocs.hosts.leases import UnavailableError
from sphinxext.execdocs.run.runner import Runner
from sphinxext.execdocs.survey import visit


@pytest.fixture
def page(tmp_path, monkeypatch):
    """Writes a page, and gives the arguments that name it. A block's options end with `;;`."""
    monkeypatch.chdir(tmp_path)

    def write(*blocks, name="a.md"):
        text = ""
        for options, _, code in (block.rpartition(";;") for block in blocks):
            text += f"<!-- execdocs: {options} -->\n" if options else "\n"
            text += f"```sh\n{code}\n```\n"
        (tmp_path / name).write_text(text)
        return "--no-conf", tmp_path / name

    return write


def test_the_program_itself(execdocs, capsys, tmp_path):
    gc.unfreeze()
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out.startswith("execdocs 0.")
    assert gc.isenabled()
    assert gc.get_freeze_count()
    assert execdocs("report", "x" * 999, status=2).err.startswith("execdocs: [Errno")


def test_list_says_what_no_rehearsal_reaches(execdocs, page):
    arguments = page("optional\nrequires live;;a", "b", "requires live;;c", "requires live;;d", "e")
    assert execdocs("list", *arguments).out.splitlines()[2:] == [
        "Live only:",
        "  a.md:4: requires `live`",
        "  a.md:12: requires `live`",
        "  a.md:16: requires `live`",
        "  a.md:20: follows the live step on line 12",
        "",
        "1 scenario, 5 blocks: 1 run, 4 live only, 0 skipped",
    ]
    assert json.loads(execdocs("list", *arguments, "--json").out)["coverage"]["run"] == 1
    assert "a.md:3: a  (skipped: no)" in execdocs("list", *page("skip no;;a"), "--steps").out
    assert execdocs("list", *page()).out.startswith("there is no shell or Python block")


def test_a_page_with_a_finding_is_listed_but_gives_no_json_or_script(execdocs, page):
    arguments = page("true", "timeout soon;;true")
    out, err = execdocs("list", *arguments, status=2)
    assert (out.splitlines()[-1], err[:7]) == ("a.md: held back by a fault on its page", "a.md:5:")
    assert execdocs("list", *arguments, "--json", status=2) == ("", err)
    assert execdocs("script", *arguments, "a.md", status=2) == ("", err)
    assert "unknown-scenario" in execdocs("script", *page("true"), "b", status=2).err
    assert execdocs("script", *page("true"), "a.md").out.startswith("#!")


def test_run_on_a_terminal(execdocs, page, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for no_color, outcome in (("", "\033[32mpassed \033[0m"), ("1", "passed ")):
        monkeypatch.setenv("NO_COLOR", no_color)
        out = execdocs("run", *page("true"), "--live", "-j", "auto").out
        assert re.sub(r"[\d.]+s", "0s", out).splitlines() == [
            "execdocs: live: 1 to run",
            f"[1/1] {outcome} a.md (0s)",
            "execdocs: live: 1 passed in 0s",
        ]


def test_run_shows_output_if_asked_and_says_what_it_updated(execdocs, page, tmp_path):
    arguments = page()
    (tmp_path / "a.md").write_text("```console\n$ echo new\nold\n```\n")
    assert "] failed " in execdocs("run", *arguments, "--live", status=1).out
    out = execdocs("run", *arguments, "--live", "--update").out
    assert re.search(r"stale .*\n\na.md:2: updated:\n +- old\n +\+ new\n\n.*: 1 updated in", out)
    assert "\nnew\n" in execdocs("run", *arguments, "--live", "-s").out


def test_one_job_names_the_next_scenario_so_that_its_shell_can_start(execdocs, page, monkeypatch):
    calls, run = [], Runner.run

    def noting(runner, *scenarios):
        calls.append([each.id for each in scenarios])
        return run(runner, *scenarios)

    monkeypatch.setattr(Runner, "run", noting)
    for jobs in ("-j1", "-j2"):
        execdocs("run", *page("true"), page("true", name="b.md")[1], "--live", jobs)
    assert [*calls[:2], *sorted(calls[2:])] == [["a.md", "b.md"], ["b.md"], ["a.md"], ["b.md"]]


def test_github_hears_of_a_failure_that_no_step_had(execdocs, page):
    arguments = (*page("requires env=ABSENT;;true"), "--live", "--strict", "--format=github")
    assert "::error file=a.md,line=3," in execdocs("run", *arguments, status=1).out


def rows(report):
    """The lines of a survey's report, less the headings' advice and the time."""
    lines = (" ".join(line.split()).partition(". Next")[0] for line in report.splitlines())
    return [re.sub(r" \([\d.]+ s\)$", "", line) for line in lines if line]


def test_a_survey_counts_a_block_once_and_knows_output_from_commands(execdocs, page):
    blocks = ("ls /no\nfalse", "true\nDone\nmore words", "exit 1;;true\nfalse", "timeout x;;true")
    assert rows(execdocs("survey", *page(*blocks), status=1).out) == [
        "Faults in the markup",
        "1 scenario a.md:17: bad-option: `timeout`: cannot read `x`; "
        "write it like `90s`, `10m` or `1h30m`",
        "Commands that fail",
        "1 scenario a.md:3: failed: exit status 2: ls: cannot access '/no': "
        "No such file or directory (and 1 more in this block)",
        "1 scenario a.md:9: output-in-commands: `Done` is not a command; "
        "show output in a `text` block, or use a `console` block with `$ ` prompts",
        "Steps that rehearse: 2 of 4 (50%). Steps with a command that fails: 2.",
        "Scenarios with nothing in their way: 0 of 1.",
    ]


def test_a_survey_names_an_unmet_need_once(execdocs, page, monkeypatch):
    def refuse(*_):
        raise UnavailableError("needs a GPU")

    monkeypatch.setattr(Runner, "document", refuse)
    assert rows(execdocs("survey", *page("true", "true"), status=1).out) == [
        "Commands that fail",
        "1 scenario a.md:3: not-run: needs a GPU",
        "Commands that fail after an earlier obstacle",
        "1 scenario a.md:7: not-run: the scenario ended above it (after a.md:3)",
        "Steps that rehearse: 0 of 2 (0%). Steps with a command that fails: 1.",
        "Scenarios with nothing in their way: 0 of 1.",
    ]


def test_a_survey_runs_no_output_and_drafts_only_what_is_surely_a_program(execdocs, page, tmp_path):
    blocks = [
        "cleanup;;false",
        "true\n1x2\nrest\nacme --fast",
        "$ true\nrest",
        "ls –l\nbolt --fast",
    ]
    blocks += ["kiln fire", "lone", "optional\nrequires live;;true", "true"]
    out = execdocs("survey", *page(*blocks), "--draft=drafts", status=1).out
    assert [" ".join(row.split()[2:4]) for row in rows(out) if row.startswith("1 ")] == [
        *("acme (a.md:10)", "bolt (a.md:20)", "kiln (a.md:24)", "lone (a.md:28)"),
        *("a.md:8: output-in-commands:", "a.md:19: unicode-dash:"),
        *("a.md:3: failed:", "a.md:14: failed:"),
    ]
    assert sorted(path.stem for path in (tmp_path / "drafts").iterdir()) == ["acme", "kiln"]
    assert "Steps that rehearse: 1 of 7" in out


def test_a_survey_gives_up_on_a_command_that_never_ends(execdocs, page, monkeypatch):
    monkeypatch.setattr(visit, "PATIENCE", 0.1)
    assert "0.1s" in execdocs("survey", *page("tail -f /dev/null"), status=1).out


def test_a_survey_takes_a_files_name_for_output_and_runs_none_that_follows(execdocs, page):
    assert rows(execdocs("survey", *page("true\nnotes.txt\nrest"), status=1).out)[:-2] == [
        "Commands that fail",
        "1 scenario a.md:4: output-in-commands: `notes.txt` is not a command; "
        "move output to a `text` block",
    ]
