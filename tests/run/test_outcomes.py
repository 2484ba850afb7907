"""What counts as a pass, for a scenario and for a run."""

import time

import pytest

from sphinxext.execdocs.run import servers
from sphinxext.execdocs.run.modes import Live
from sphinxext.execdocs.run.shell.process import HostProcess
from tests.scenarios import outcomes, run_in, run_live, step


@pytest.fixture
def unguarded(monkeypatch):
    """A mode that cannot vouch for a statement with the word `odd` in it."""

    def adapt(self, code, in_inner_shell):
        if "odd" in code:
            self.unchecked.add("not understood")
        return code

    monkeypatch.setattr(Live, "adapt", adapt)


def test_an_unchecked_statement_is_named_at_its_line_and_is_no_pass(unguarded):
    result = run_live("true\necho odd", "true")
    assert (result.outcome, outcomes(result)) == ("skipped", ["skipped", "passed"])
    assert result.notes == ["unchecked: page.rst:101: not understood"]


def test_a_strict_run_fails_an_unchecked_step(unguarded):
    result = run_live("echo odd", strict=True)
    assert result.has_failed
    assert "page.rst:100: not understood" in result.report


def test_a_step_for_a_shell_that_never_opened_is_not_dropped_in_silence(rehearsed):
    enter = step("docker exec -it box bash", skip="shown only")
    result = run_in(rehearsed, "docker run -it --name box any/image:1", enter, "false", strict=True)
    assert result.has_failed
    assert "page.rst:300: the shell that it is for is not open" in result.report


@pytest.mark.parametrize("language", ["shell", "python"])
def test_a_step_that_runs_no_command_is_no_pass(language):
    result = run_live("true", step("# apt-get instal x\n\n# reboot", language))
    assert (result.outcome, outcomes(result)) == ("skipped", ["passed", "skipped"])
    assert result.notes[0].startswith("unchecked: page.rst:200: this block has only comments")


def test_a_check_that_succeeds_before_the_server_starts_fails_the_step(monkeypatch):
    monkeypatch.setattr(servers, "_TIME_TO_FALL_SILENT", 1)
    result = run_live("touch up", step("sleep 6; false", background=True, ready="ls up"))
    assert ":200: failed: `ls up` succeeds before this server has started" in result.report


@pytest.mark.parametrize(
    ("before", "ready"),
    [
        ("touch up; { sleep 0.2; rm up; } &", "ls up"),
        ("echo up >log", "grep up log"),
        ("true", "sleep 0.01"),
    ],
)
def test_an_old_server_may_take_a_moment_to_stop_and_leave_its_log(before, ready):
    server = step("{ touch up; echo up; sleep 99; } >log", background=True, ready=ready)
    assert outcomes(run_live(before, server, "kill $!")) == ["passed"] * 3


def test_a_signal_that_comes_after_its_statement_has_ended_spares_the_cleanup(monkeypatch):
    def late(self, number, interrupt=HostProcess.interrupt):
        time.sleep(0.6)
        interrupt(self, number)

    monkeypatch.setattr(HostProcess, "interrupt", late)
    result = run_live("A=1", step("sleep 0.3", timeout=0.1), step("sleep 0", cleanup=True))
    assert outcomes(result) == ["passed", "timed-out", "passed"]
