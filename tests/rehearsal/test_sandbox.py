"""Every file, process and server that these tests try to reach is one that they made."""

import os
import socket
import subprocess
import sys
import tempfile

import pytest

from sphinxext.execdocs.rehearsal import toolbox, why_no_sandbox

STANDINS = """
host: made up
source: made up
files:
  /proc/sys/kernel/acme_balancing: "1\\n"
  /sys/module/acme/version: "2\\n"
  /etc/default/acme: "A=1\\n"
  /opt/acme/bin/tool: {does: {prints: a tool}}
"""
WAYS_IN = ["", "sudo", "docker run --privileged --network host acme/app"]


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener


@pytest.mark.parametrize("way", WAYS_IN)
def test_what_the_machine_lends_is_read_only(theatre_in, tmp_path, monkeypatch, way):
    (tmp_path / "file").write_text("kept")
    monkeypatch.syspath_prepend(tmp_path)
    result = theatre_in("sandboxed").run(f"{way} sh -c 'cd {tmp_path}; cat file; echo lost >file'")
    assert (result.stdout, (tmp_path / "file").read_text()) == ("kept", "kept")
    assert "Read-only" in result.stderr


def test_a_program_may_be_a_link_in_a_folder_that_python_imports_from(
    theatre_in, tmp_path, monkeypatch
):
    (tmp_path / "bin").mkdir()
    (tmp_path / "real").write_text("#!/bin/sh\necho linked\n")
    (tmp_path / "real").chmod(0o755)
    (tmp_path / "bin/acme").symlink_to(tmp_path / "real")
    monkeypatch.setattr(toolbox, "UTILITIES", [*toolbox.UTILITIES, "acme"])
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    monkeypatch.syspath_prepend(tmp_path / "bin")
    assert theatre_in("sandboxed").output("acme") == ["linked"]


def test_a_volume_is_no_way_out(sandboxed, tmp_path):
    sandboxed.output(f"docker run -v {tmp_path}:/out acme/app touch /out/file")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("way", WAYS_IN)
def test_it_is_offline_and_the_kernel_s_settings_are_read_only(sandboxed, server, way):
    connect = f"echo >/dev/tcp/127.0.0.1/{server.getsockname()[1]}"
    # Only the pretend host's own files can be written, and they are not on the kernel's `proc`.
    writable = "find /proc/sys -type f -writable -exec stat --file-system --format %T {} +"
    result = sandboxed.run(f"{way} bash -c '{writable}; {connect}'")
    assert "Connection refused" in result.stderr
    assert "proc" not in result.stdout.split()


def test_the_machine_s_processes_are_out_of_sight(sandboxed):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        seen = sandboxed.output("cat /proc/[0-9]*/cmdline 2>/dev/null || :")
        process.communicate(b"\n")
    assert "bash" in seen[0]
    assert "input()" not in "".join(seen)


def test_the_environment_is_clean(theatre, monkeypatch):
    monkeypatch.setenv("SECRET", "real")
    code = 'echo "${SECRET-unset} $TOKEN"; touch ~/a "$(mktemp)"; ls ~'
    assert theatre.output(code, env=["TOKEN"]) == ["unset rehearsal-token", "a"]


def test_host_files_are_there(theatre):
    code = "cat /proc/sys/kernel/acme_balancing /sys/module/acme/version; cd /opt/acme; bin/tool"
    assert theatre.output(code) == ["1", "2", "a tool"]


def test_only_sudo_writes_them_and_only_for_one_scenario(sandboxed):
    setting = "/proc/sys/kernel/acme_balancing"
    assert "Read-only" in sandboxed.error(f"sudo echo 0 > {setting}")
    assert "Read-only" in sandboxed.error("touch /etc/default/acme")
    assert "Read-only" in sandboxed.error(f"sudo sh -c 'echo 0 > {setting}_typo'")
    code = f"""
    sudo sh -c 'echo 0 > {setting}'; sudo sed -i s/1/2/ /etc/default/acme; sudo mkdir /opt/new
    cat {setting} /etc/default/acme; ls -d /opt/new
    """
    assert sandboxed.output(code) == ["0", "A=2", "/opt/new"]
    assert sandboxed.output(f"cat {setting}") == ["1"]


def test_with_no_sandbox_a_volume_changes_nothing_real(bare, tmp_path):
    bare.output(f"docker run -v {tmp_path}:/out acme/app touch /out/b")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("way", WAYS_IN)
def test_what_git_ignores_in_a_checkout_is_not_there(theatre_in, tmp_path, monkeypatch, way):
    """The checkout holds the pages, is cloned by them, and is installed for editing."""
    setup = """
    git init -q; git remote add origin https://example.org/acme/kiln; mkdir -p kiln/data keys
    printf '%s\\n' .env keys/ _version.py >.gitignore; echo local.cfg >.git/info/exclude
    for name in .env kiln/.env kiln/data/local.cfg keys/a; do echo hush >$name; done
    git config acme.token hush; ln -s ../.env kiln/link; echo shown >kiln/data/table
    echo 'from ._version import V' >kiln/__init__.py; echo 'V = 3' >kiln/_version.py
    """
    subprocess.run(["bash", "-ec", setup], cwd=tmp_path, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "another.git"))  # as in a hook
    theatre = theatre_in("sandboxed", pages=tmp_path)
    places = f'{tmp_path} "$(dirname "$(command -v git)")/../checkouts" copy'
    code = f"""
    {way} bash -c 'cd /tmp; git clone -q https://example.org/acme/kiln copy
    cat copy/kiln/data/table
    python3 -c "import kiln; print(kiln.V)"; find {places} -name .env; grep -rls hush {places} || :'
    """
    assert theatre.output(code) == ["shown", "3"]


def test_a_checkout_that_git_cannot_read_keeps_its_dot_files(theatre_in, tmp_path, monkeypatch):
    (tmp_path / ".git").write_text("gitdir: /gone\n")
    (tmp_path / "kiln").mkdir()
    for name in ("__init__.py", ".env"):
        (tmp_path / "kiln" / name).touch()
    monkeypatch.syspath_prepend(tmp_path)
    assert theatre_in("sandboxed").output(f"ls -A {tmp_path}/kiln") == ["__init__.py"]


def test_curl_reaches_the_page_s_own_server_and_no_other(theatre, server):
    code = f"""
    echo hello >page; mkfifo said
    python3 -u -m http.server -b 127.0.0.1 0 >said & trap 'kill $!' EXIT
    exec 3<said; read -r _ _ _ _ _ port _ <&3
    curl -fs localhost:$port/page
    curl -s localhost:{server.getsockname()[1]} || echo $?
    """
    assert theatre.output(code) == ["hello", "7"]
    with pytest.raises(BlockingIOError):
        server.accept()


def test_it_says_why_there_is_no_sandbox(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "not installed" in why_no_sandbox()
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho no user namespaces >&2; exit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    assert why_no_sandbox() == "bubblewrap does not work here: no user namespaces"


def test_the_temporary_folder_may_be_in_memory(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```sh\ndocker run -v $PWD:/w a touch /w/made\nsudo ls made\n```\n")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        command = [sys.executable, "-m", "sphinxext.execdocs", "run", "--no-conf", page]
        run = subprocess.run(command, env=os.environ | {"TMPDIR": folder}, capture_output=True)
    assert b"1 passed" in run.stdout, run
