"""`--image` on a real podman, and `--start-in`."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from sphinxext.execdocs.plan import InputError, Plan
from sphinxext.execdocs.run.folders import copy_folder
from sphinxext.execdocs.run.options import Options
from sphinxext.execdocs.run.runner import Runner
from tests.engine import IMAGE
from tests.scenarios import console, is_running, outcomes, scenario, step, unique_sleep
from tests.topology import Topology


def runner(image=IMAGE, **options):
    return Runner(Plan("/docs"), Options(live=True, image=image, grace=1, **options))


@pytest.fixture
def run(engine):
    yield lambda *steps, **options: runner(**options).run(scenario(*steps))
    assert engine.containers() == []


@pytest.fixture
def passes(run):
    def passes(*steps, **options):
        result = run(*steps, **options)
        assert result.record.outcome == "passed", result.report or result.record.reason
        return result

    return passes


def test_only_needs_and_what_a_proxy_requires_come_from_the_host(passes, monkeypatch, tmp_path):
    (tmp_path / "ca.pem").write_text("certificate\n")
    given = {"OTHER": "1", "NEEDED": "abc", "https_proxy": "http://proxy.invalid"}
    for name, value in (given | {"PIP_CERT": str(tmp_path / "ca.pem")}).items():
        monkeypatch.setenv(name, value)
    result = passes(
        step(f'test "$NEEDED,$OTHER" = abc, && test ! -e {tmp_path}', requires="env=NEEDED"),
        console("$ ls -A; echo $https_proxy; cat $PIP_CERT\nhttp://proxy.invalid\ncertificate"),
        "! echo x >>$PIP_CERT",
    )
    assert result.record.host.image == IMAGE


def test_sudo_works_as_a_readers_does_with_no_flag(passes):
    passes(
        step("echo guest:x:7:7::/tmp:/bin/sh | sudo tee -a /etc/passwd", requires="root"),
        "chmod 755 /; export MINE=1",
        console("$ sudo sh -c 'echo [$MINE]'; sudo -E A=2 sh -c 'echo $MINE$A'\n[]\n12"),
        console("$ sudo -u guest id -u; sudo -Hiu guest echo 'a  b'\n7\na  b"),
        step("sudo cd /", exit=127),
        "sudo -i",
        'test -z "$MINE"',
        "exit",
        'test "$MINE"',
    )


def test_sudo_drops_a_required_variable_unless_it_is_named(passes, monkeypatch):
    monkeypatch.setenv("NEEDED", "abc")
    passes(
        step("export MINE=1; sudo sh -c 'test -z $NEEDED'", requires="env=NEEDED"),
        "sudo --preserve-env=NEEDED sh -c 'test $NEEDED,$MINE = abc,'",
    )


def test_options_that_cannot_be_split_are_an_error(monkeypatch):
    monkeypatch.setenv("EXECDOCS_IMAGE_OPTIONS", "-v 'a")
    with pytest.raises(InputError, match="EXECDOCS_IMAGE_OPTIONS: No closing quotation"):
        runner()


def test_a_package_managers_question_is_answered_yes(passes, engine):
    prepare = "mkdir -p /usr/bin; ln -s /bin/echo.sh /usr/bin/dnf"
    engine.make_image("localhost/draft", {"echo.sh": '#!/bin/sh\necho "$@"\n'})
    engine("run", "--name=draft", "localhost/draft", "sh", "-c", prepare)
    engine("commit", "--change=USER=7", "draft", "localhost/packages")
    engine("rm", "draft")
    passes(
        console("$ sudo dnf install a\n-y install a"),
        "sudo sh -c 'grep Assume-Yes $APT_CONFIG && test $DEBIAN_FRONTEND = noninteractive'",
        image="localhost/packages",
    )


def test_a_folder_that_the_user_mounts_is_not_changed(passes, engine, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    engine("run", "--rm", f"--volume={tmp_path}:/w", IMAGE, "chown", "7", "/w/file")
    monkeypatch.setenv("EXECDOCS_IMAGE_OPTIONS", f"-v {tmp_path}:/work/cache")
    passes(console("$ stat -c %u cache/file\n7"))
    assert (tmp_path / "file").exists()


@pytest.mark.parametrize("place", ["/work", "/work/docs"])
def test_a_copy_never_overwrites_a_folder_that_the_user_mounts(
    run, place, checkout, monkeypatch, tmp_path
):
    (mounted := tmp_path / "mounted").mkdir()
    monkeypatch.setenv("EXECDOCS_IMAGE_OPTIONS", f"-v {mounted}:{place}")
    assert f"overwrite what is mounted at {place};" in run("true", start_in=checkout).error
    assert list(mounted.iterdir()) == []


def test_no_step_reaches_the_host_or_the_next_scenario(run, passes, tmp_path):
    touch = f"mkdir -p {tmp_path}; touch {tmp_path}/reached"
    result = run(touch, "exec true", step(f"test -e {tmp_path}/reached; {touch}", cleanup=True))
    assert outcomes(result) == ["passed", "failed", "passed"]
    assert list(tmp_path.iterdir()) == []
    passes(f"test ! -e {tmp_path}")


def test_a_step_that_runs_too_long_is_stopped_and_cleanup_follows(run):
    sleep = unique_sleep()
    result = run("a=1", step(sleep, timeout=1), step('test "$a"', cleanup=True))
    assert outcomes(result) == ["passed", "timed-out", "passed"]
    assert not is_running(sleep)


def test_a_servers_last_lines_are_shown(run):
    result = run(step("sh -c 'echo no$((1 + 1)) memory; exit 3'", background=True, ready="false"))
    assert "no2 memory" in result.report


def test_a_need_that_the_container_cannot_meet_skips_by_name(run):
    result = run(step("true", requires="command=podman, command=sudo, command=ls, root"))
    assert result.record.reason == f"needs the command podman (in {IMAGE})"
    assert (result.record.outcome, result.record.host.image) == ("skipped", IMAGE)


def test_the_leased_gpus_are_passed_in(run, engine, monkeypatch, tmp_path):
    """Simulated GPUs have no devices, so other devices take their places."""
    docker = tmp_path / "docker"
    docker.write_text('#!/bin/bash\nexec podman "${@/#--device=/--device=/dev/null:}"\n')
    docker.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv("EXECDOCS_SYSFS", str(Topology(tmp_path / "sys").folder))
    monkeypatch.setenv("ROCR_VISIBLE_DEVICES", "2,3")
    seen = (
        "$ ls /dev/kfd /dev/dri/*; echo [$ROCR_VISIBLE_DEVICES]\n/dev/dri/renderD144\n/dev/kfd\n[]"
    )
    result = run(console(seen, requires="gpus=1"))
    assert (result.record.outcome, result.record.host.gpus) == ("passed", 1), result.report


def test_a_pass_in_one_image_says_nothing_of_another(passes, engine, tmp_path, monkeypatch):
    def is_due(image):
        return bool(runner(image, results=tmp_path, changed=True).select([scenario("true")]))

    engine("tag", IMAGE, "localhost/moving")
    passes("true", image="localhost/moving", results=tmp_path)
    assert (is_due("localhost/moving"), is_due(None)) == (False, True)
    engine.make_image("localhost/moving", {"new": ""})
    assert is_due("localhost/moving")
    monkeypatch.setenv("EXECDOCS_IMAGE_OPTIONS", "-e WORD=made-up")
    assert "made-up" not in str(passes("true", image="localhost/moving", results=tmp_path).record)
    monkeypatch.delenv("EXECDOCS_IMAGE_OPTIONS")
    assert is_due("localhost/moving")


def test_an_image_that_cannot_serve_is_an_error(engine, monkeypatch, tmp_path):
    engine.make_image("localhost/no-bash", {"bash": None})
    for image, message in [
        ("localhost/no-bash", "bash does not start in this image"),
        ("localhost/absent", "cannot pull it"),
        ("", "not an image's name"),
        ("--privileged", "not an image's name"),
    ]:
        with pytest.raises(InputError, match=message):
            runner(image)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=r"needs Docker or podman \(docker: not installed"):
        runner()


def test_a_survey_shows_every_block_that_fails(engine, project):
    blocks = ["no-such-tool a", "sudo touch /made", "cat /etc/absent", "ls /made conf.py"]
    page = project.write("page.md", "".join(f"```bash\n{code}\n```\n\n" for code in blocks))
    done = project.execdocs("survey", "--no-conf", page, f"--image={IMAGE}", "--start-in=docs")
    assert done.returncode == 1, done.stderr
    assert re.findall(r"page.md:(\d+): failed", done.stdout) == ["2", "10"]
    assert f"Steps that pass in {IMAGE}: 2 of 4" in done.stdout


def test_pytest_takes_the_same_flags(engine, project):
    project.write("index.rst", ".. code-block:: shell\n\n   test $PWD = /work; ls conf.py\n")
    done = project.pytest(f"--execdocs-image={IMAGE}", "--execdocs-start-in=docs")
    assert "1 passed" in done.stdout, done.stdout


@pytest.fixture
def checkout(tmp_path):
    """A linked work tree, whose `.git` is a file that names the user's repository."""
    script = """
        git init -q main; cd main; mkdir docs; echo old >docs/file
        printf '.env\\nbuild/' >.gitignore
        git add .; git -c user.name=a -c user.email=a@example.org commit -qm first; git tag v1
        git config http.extraheader token; git worktree add -q ../tree; cd ../tree
        mkdir build new; touch .env docs/.env build/out new/.env new/draft; echo edited >docs/file
        ln -s "$PWD/docs" absolute; ln -s .. above; mkfifo pipe
        git init -q nested; touch nested/kept nested/own; echo own >nested/.gitignore
    """
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, check=True)
    return tmp_path / "tree"


def files(folder):
    found = (path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())
    return {str(path) for path in found if path.parts[0] != ".git"}


def test_a_copy_lacks_what_git_ignores(checkout, tmp_path):
    (whole := tmp_path / "a/work").mkdir(parents=True)
    [note] = copy_folder(checkout, whole)
    assert "above leads out of" in note
    assert files(whole) == {
        ".gitignore",
        "docs/file",
        "new/draft",
        "nested/kept",
        "nested/.gitignore",
    }
    (part := tmp_path / "b/work").mkdir(parents=True)
    copy_folder(checkout / "docs", part)
    assert files(part) == {"file"}


@pytest.mark.parametrize("mode", ["rehearsal", "live", "image"])
def test_a_scenario_changes_only_its_own_copy(mode, checkout, request):
    image = request.getfixturevalue("engine") and IMAGE if mode == "image" else None
    options = Options(live=mode != "rehearsal", image=image, start_in=checkout)
    steps = ["grep edited docs/file; test ! -e .env", "echo changed >absolute/file; rm -r new"]
    if mode == "live":
        steps += ["git describe --tags", "! git config --list --local | grep -e remote -e token"]
        steps += ["git tag -d v1", console("$ git diff --name-only\ndocs/file")]
    result = Runner(Plan("/docs"), options).run(scenario(*steps))
    assert result.record.outcome == "passed", result.report
    assert (checkout / "docs/file").read_text() == "edited\n"
    assert (checkout / "new/draft").exists()
    assert subprocess.check_output(["git", "tag"], cwd=checkout) == b"v1\n"


def git(folder, *arguments):
    command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *arguments]
    return subprocess.check_output(command, cwd=folder, text=True)


def test_a_copys_history_has_no_stash_and_does_not_name_the_source(checkout, tmp_path):
    source = tmp_path / "main"
    (source / ".env").write_text("TOKEN=stashed\n")
    git(source, "stash", "--all")
    (copy := tmp_path / "a/work").mkdir(parents=True)
    copy_folder(source, copy)
    assert git(copy, "show", "v1:docs/file") == "old\n"
    objects = git(copy, "cat-file", "--batch-all-objects", "--batch-check=%(objectname)")
    assert git(source, "rev-parse", "stash^3:.env") not in objects
    assert subprocess.run(["grep", "-rF", source, copy]).returncode == 1


def test_a_partial_clone_is_copied(checkout, tmp_path):
    git(checkout, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--no-checkout", "--filter=blob:none", checkout.as_uri(), "partial")
    (copy := tmp_path / "a/work").mkdir(parents=True)
    copy_folder(tmp_path / "partial", copy)
    assert git(copy, "describe", "--tags") == "v1\n"


def test_a_run_from_a_git_hook_leaves_the_users_index_and_folder_alone(checkout, monkeypatch):
    source = checkout.with_name("main")
    monkeypatch.setenv("GIT_INDEX_FILE", str(source / ".git/index"))
    monkeypatch.setenv("OLDPWD", str(source))
    steps = scenario("git rm --cached docs/file", "cd - || true; rm docs/file")
    result = Runner(Plan("/docs"), Options(live=True, start_in=source)).run(steps)
    assert result.record.outcome == "passed", result.report
    assert git(source, "status", "--short") == ""


def test_a_missing_folder_is_an_error():
    with pytest.raises(InputError, match="no such folder"):
        Runner(Plan("/docs"), Options(live=True, start_in=Path("/no/such")))
