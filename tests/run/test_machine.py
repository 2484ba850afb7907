"""Live runs as an ordinary user, with a real sudo, real mounts, a real dockerd and a real Slurm."""

import json
import re
import stat
from textwrap import dedent

import pytest

from tests.engine import IMAGE
from tests.support import ROOT
from tests.topology import Topology


class Page:
    """A Markdown page in a folder of the user's. A block is code, or a pair of options and code."""

    def __init__(self, machine):
        self.machine, self.folder = machine, machine.folder()
        self.scratch = machine.folder()
        self.env = {"TMPDIR": str(self.scratch), "EXECDOCS_STATE": str(machine.folder())}

    def command(self, *blocks, flags="--live"):
        text = ""
        for block in blocks:
            options, code = block if isinstance(block, tuple) else ("", block)
            language = "console" if code.startswith("$ ") else "bash"
            text += f"<!-- execdocs: {options} -->\n" if options else ""
            text += f"```{language}\n{dedent(code).strip()}\n```\n\n"
        (self.folder / "page.md").write_text(text)
        return f"execdocs run --no-conf page.md --results=results --grace=1 {flags}".split()

    def run(self, *blocks, flags="--live", root=False):
        command = self.command(*blocks, flags=flags)
        self.output = self.machine.run(*command, cwd=self.folder, env=self.env, root=root).stdout
        return self.record["outcome"]

    def passes(self, *blocks, **options):
        assert self.run(*blocks, **options) == "passed", self.output

    def doctor(self, root=False):
        return self.machine.check("execdocs", "doctor", "--clear", env=self.env, root=root)

    @property
    def leftovers(self):
        return list(self.scratch.glob("execdocs-*"))

    @property
    def record(self):
        records = [json.loads(path.read_text()) for path in self.folder.rglob("*.json")]
        assert records, self.output
        return max(records, key=lambda record: record["started"])


@pytest.fixture
def page(machine):
    return Page(machine)


@pytest.fixture
def docker_page(dockerd, page):
    yield page
    assert dockerd.containers() == []


@pytest.fixture
def precious(machine):
    """A folder of the user's, which must end as it began."""
    folder = machine.folder()
    machine.check("sh", "-c", "mkdir -m 555 empty; mkdir sub; echo kept >sub/file", cwd=folder)
    yield folder
    assert (folder / "sub/file").read_text() == "kept\n"
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (folder, folder / "empty")]
    assert modes == [0o755, 0o555]


@pytest.mark.parametrize("place", ["a/data", ".", ".."])
def test_a_mount_is_left_as_it_is(page, precious, place):
    mount = f"mkdir -p a/data b; touch b/file; mount --bind {precious} {place}"
    page.run(mount, "false", f"umount {place}", root=True)
    assert "which holds a mount" in page.output
    [left] = page.leftovers
    assert place != "a/data" or not (left / "work/b").exists()
    page.machine.check("umount", (left / "work" / place).resolve(), root=True)
    assert "Removed what the run" in page.doctor(root=True)
    assert page.leftovers == []


def test_a_killed_runs_mount_is_left_as_it_is(page, precious):
    page.run(f"mkdir data; mount --bind {precious} data; kill -9 $PPID", root=True)
    assert "which holds a mount" in page.doctor(root=True)


def test_a_container_empties_no_mount(docker_page, precious):
    docker_page.passes(
        f"docker run --rm -v $PWD:/w {IMAGE} mkdir -p /w/root/data",
        f"sudo mount --bind {precious} root/data",
        flags="--live --allow=root",
    )
    assert "which holds a mount" in docker_page.output


@pytest.mark.parametrize(
    "call",
    [
        "sudo touch FILE",
        "s=sudo; $s touch FILE || true",
        "echo | /usr/bin/sudo tee FILE",
        "sh -c 'env sudo touch FILE'",
    ],
)
def test_a_step_that_calls_sudo_is_held_back(page, call):
    file = page.folder / "changed"
    assert page.run(call.replace("FILE", str(file)), f"touch {file}") == "skipped"
    assert "page.md:2: calls `sudo`, so it needs root; `--allow root`" in page.output
    assert not file.exists()


def test_the_kernel_refuses_a_sudo_that_passes_the_wrapper(page):
    call = f"sh -c '/usr/bin/sudo touch {page.folder}/changed'"
    assert page.run(call) == "failed"
    assert "If the step needs that, pass `--allow root`" in page.output
    assert not (page.folder / "changed").exists()
    fingerprint = page.record["fingerprint"]
    page.passes(call, flags="--live --allow=root")
    assert page.record["fingerprint"] == fingerprint


def test_sudo_holds_back_nothing_else(page):
    page.passes("echo sudo; false && sudo true || command -v sudo", ("optional", "sudo true"))
    assert [step["outcome"] for step in page.record["steps"]] == ["passed", "skipped"]


def test_dockerd_is_followed_and_gives_an_image_the_name_on_the_page(docker_page):
    docker_page.passes(
        f"docker run -it --name app --hostname box {IMAGE}",
        "$ hostname; touch /made\nbox",
        "exit",
        "docker commit app app:v2",
        "$ docker run --rm app:v2 ls /made; docker ps -a --format '{{.Names}}'\n/made\napp",
    )


def test_attaching_to_a_terminal_fails_with_the_remedy(docker_page):
    assert docker_page.run(f"docker run -dit --name a {IMAGE}", "docker attach a") == "failed"
    assert "cannot follow into a container's own terminal" in docker_page.output


def test_both_streams_come_in_the_order_that_a_terminal_shows(docker_page):
    code = "'for n in 1 3 5 7; do echo $n; echo $((n + 1)) >&2; done'"
    lines = "\n".join("12345678")
    docker_page.passes(
        f"$ docker run -it {IMAGE} sh -c {code}\n{lines}",
        f"$ docker run -it --rm --entrypoint sh {IMAGE} -c {code}\n{lines}",
        f"docker run -d --name a {IMAGE} sleep 999",
        f"$ docker exec -it a sh -c {code}\n{lines}",
    )


def test_a_server_that_removes_itself_leaves_its_last_lines(docker_page):
    server = f"docker run -d --rm --name s {IMAGE} sh -c 'echo no$((1 + 1)) memory; exit 3'"
    assert docker_page.run(("background\nready docker exec s false", server)) == "failed"
    assert "no2 memory" in docker_page.output


def test_a_server_that_removes_itself_is_gone_once_stopped(docker_page):
    start = f"docker run -d --rm --name s {IMAGE} sleep 999"
    docker_page.passes(start, "docker kill s", start, "docker stop -t0 s", "! docker logs s")


def test_roots_files_are_removed_though_the_image_is_gone(docker_page):
    docker_page.machine.make_image("writer", {"mark": "#!/bin/sh\n"})
    docker_page.passes(
        "docker run --rm -v $PWD:/w writer mkdir -p /w/.cache/a", ("cleanup", "docker rmi writer")
    )
    assert docker_page.leftovers == []
    assert "execdocs-e" not in docker_page.machine.check("docker", "images")


def compose_file(*settings):
    service = {"image": IMAGE, "command": "sleep 999", "network_mode": "none", "init": True}
    model = {"name": "app", "services": {"web": service | dict(settings)}}
    return f"echo '{json.dumps(model)}' >compose.yaml"


@pytest.mark.parametrize("compose", ["docker compose", "docker-compose"])
def test_a_compose_project_is_the_scenarios_own(docker_page, compose):
    machine, theirs = docker_page.machine, docker_page.machine.folder()
    machine.check("sh", "-c", f"{compose_file()}; docker compose up -d", cwd=theirs)
    docker_page.passes(
        compose_file(("hostname", "ours")),
        f"{compose} up -d",
        "$ docker ps --format '{{.Names}}'; docker exec app-web-1 hostname\napp-web-1\nours",
        f"$ {compose} exec web hostname\nours",
    )
    assert machine.containers() == ["app-web-1"]
    machine.check("docker", "rm", "--force", "app-web-1")


@pytest.mark.parametrize("setting", [("privileged", True), ("devices", ["/dev/dri:/dev/dri"])])
def test_compose_is_refused_a_share_of_the_gpus(docker_page, setting):
    docker_page.env |= Topology(docker_page.machine.folder()).env
    assert docker_page.run(compose_file(setting), "docker compose up -d") == "failed"
    assert "cannot hold the service `web` to this scenario's GPUs" in docker_page.output


def test_a_cancelled_job_writes_its_record_though_a_server_will_not_stop(docker_page):
    """GitHub kills the job ten seconds after its first signal."""
    page, machine = docker_page, docker_page.machine
    command = page.command(
        f"docker run -d --name s --stop-timeout 999 {IMAGE} sleep 999",
        ("cleanup", "docker stop s"),
        "kill -TERM $PPID; sleep 999",
    )
    runner = machine.start(*command, cwd=page.folder, env=page.env)
    page.output = runner.communicate(timeout=120)[0]
    outcomes = [step["outcome"] for step in page.record["steps"]]
    assert outcomes == ["passed", "passed", "interrupted"], page.output


def test_a_scenario_runs_in_an_image_of_dockerd(docker_page):
    docker_page.machine.check("sh", "-c", "echo copied >file", cwd=docker_page.folder)
    docker_page.passes(
        "$ cat file; stat -c %u file; sudo id -u\ncopied\n0\n0",
        ("background", "sleep 999"),
        flags=f"--image={IMAGE} --start-in=.",
    )
    assert docker_page.leftovers == []


def test_a_killed_runs_container_is_removed(docker_page):
    page = docker_page
    run = " ".join(page.command("sleep 999", flags=f"--image={IMAGE}"))
    script = f"{run} & until docker ps | grep -q execdocs-e; do sleep 0.1; done; kill -9 $!; wait"
    page.machine.check("sh", "-c", script, cwd=page.folder, env=page.env)
    assert "Removed what the killed run" in page.doctor()


def test_the_manuals_job_array_runs_each_scenario_once_on_its_own_gpus(machine):
    machine.start_slurm()
    folder = machine.folder()
    manual = (ROOT / "docs/execdocs/fleet.md").read_text()
    script = re.search(r"#!/bin/bash\n#SBATCH.*?(?=```)", manual, re.DOTALL)[0]
    assert "--nodes=1" in script
    (folder / "job.sh").write_text(script.replace("/shared", str(folder)))
    machine.check("mkdir", "docs", cwd=folder)
    (folder / "docs/conf.py").write_text(
        'extensions = ["sphinxext.execdocs"]\nexecdocs_pages = ["*"]\n'
    )
    pages = ["index", *"abcd"]
    for name in pages:
        (folder / f"docs/{name}.rst").write_text(
            ".. exec-block:: shell\n   :requires: gpus=2\n\n"
            f"   echo {name} $SLURM_JOB_GPUS $ROCR_VISIBLE_DEVICES >>{folder}/ran\n"
        )
    env = Topology(machine.folder()).env
    machine.check("execdocs", "list", "docs", cwd=folder)  # so that the jobs find the plan cached
    done = machine.run("sbatch", "--wait", "--gpus=2", "job.sh", cwd=folder, env=env)
    assert done.returncode == 0, [path.read_text() for path in folder.glob("slurm-*")]
    ran = [line.split() for line in (folder / "ran").read_text().splitlines()]
    assert sorted(name for name, _, _ in ran) == sorted(pages)
    assert all(given == used for _, given, used in ran)
    assert {used for _, _, used in ran} != {"0,1"}
