"""Live runs on a real engine."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from sphinxext.execdocs.hosts.share import Share
from sphinxext.execdocs.run.containers.engine import Engine
from sphinxext.execdocs.run.containers.isolation import Isolation
from sphinxext.execdocs.syntax.docker import read_engine_line
from tests.engine import IMAGE
from tests.scenarios import console, outcomes, run_live, step, wait_for
from tests.support import tool

HOST = os.uname().nodename


@pytest.fixture(autouse=True)
def leaves_no_container(engine):
    yield
    assert engine.containers() == []


def passes(*steps, **options):
    result = run_live(*steps, grace=1, **options)
    assert result.record.outcome == "passed", result.report
    return result


@pytest.mark.parametrize(
    "entry",
    [
        f"docker run -it --hostname box {IMAGE}",
        f"podman container run --rm --tty --interactive \\\n  --hostname=box {IMAGE} /bin/sh",
        f"docker run -dit --name a -h box {IMAGE} && docker exec -it a bash",
        f"alias drun='docker run -it --hostname box'\ndrun {IMAGE}",
        f'f=(-it -h box); PATH=/bin:/usr/bin:/usr/sbin; podman run "${{f[@]}}" {IMAGE}',
        f"docker create -it --name a --hostname box {IMAGE}; docker start -ai a",
    ],
)
def test_steps_follow_the_reader_in_and_out(entry):
    passes(
        "outer=1",
        entry,
        console('$ hostname; echo "[$outer]"\nbox\n[]'),
        "exit",
        console(f'$ hostname; echo "[$outer]"\n{HOST}\n[1]'),
    )


def test_one_block_can_go_in_and_out_twice():
    visit = f"$ docker run -it --hostname box {IMAGE}\n$ hostname\nbox\n$ exit\n$ hostname\n{HOST}"
    passes(console(f"{visit}\n{visit}"))


@pytest.mark.parametrize(
    "entry",
    [
        step("docker run -it localhost/no-such-image"),
        step("docker run -it localhost/no-such-image || true"),
        step("docker run -it localhost/no-such-image", exit=125),
        step(f"docker run -it --no-such-flag=1 {IMAGE}"),
        step("docker exec -it no-such-container bash"),
        step(f"ln -s $(type -P true) docker; ./docker run -it {IMAGE}"),
        step(f"docker run -it {IMAGE}", skip="not today"),
        step(f"docker run -it {IMAGE}", optional=True, requires="env=NO_SUCH_VARIABLE"),
        step(f"docker run -it {IMAGE}\nexec true", retries=1),
    ],
)
def test_steps_for_a_container_never_reach_the_host(entry, tmp_path):
    touch = f"touch {tmp_path}/reached"
    result = run_live(entry, touch, step(touch, cleanup=True))
    assert result.record.outcome != "passed"
    assert not (tmp_path / "reached").exists()


def test_a_retry_never_moves_to_the_host(tmp_path):
    dies = step(f"touch {tmp_path}/reached || exec false", retries=2)
    result = run_live(f"docker run -it {IMAGE}", dies)
    assert "the shell that the page opened has ended: exit status 1" in result.report
    assert not (tmp_path / "reached").exists()


def test_cleanup_runs_where_the_page_puts_it(tmp_path):
    def note(name):
        return step(f"echo {name} $(hostname) >>{tmp_path}/notes", cleanup=True)

    entry = f"docker run -it --hostname box -v {tmp_path}:{tmp_path} {IMAGE}"
    passes(note("first"), entry, note("second"), "exit", note("third"))
    run_live(entry, "false", note("fourth"), "exit", note("fifth"))
    assert (tmp_path / "notes").read_text().splitlines() == [
        *("second box", f"first {HOST}", f"third {HOST}", "fourth box", f"fifth {HOST}")
    ]


def test_a_command_with_a_terminal_flag_is_not_a_shell():
    passes(
        console(f"$ docker run -it --rm {IMAGE} echo hi\nhi"),
        console(f"$ echo 'echo piped' | docker run -i --rm {IMAGE}\npiped"),
        console(f"$ hostname\n{HOST}"),
    )


def test_scenarios_share_a_name_and_spare_a_stranger_who_has_it(engine, tmp_path):
    engine("run", "--detach", "--name=web", IMAGE, "sleep", "999")

    def visit(name, other):
        return passes(
            "docker rm -f web || true",
            f"docker run -d --name web --hostname {name} {IMAGE} sleep 999",
            f"touch {tmp_path}/{name}; until test -e {tmp_path}/{other}; do sleep 0.1; done",
            console(
                f"$ docker exec web hostname; docker ps --format '{{{{.Names}}}}'\n{name}\nweb"
            ),
            "docker cp web:/etc/hostname .; docker logs web; test $(docker ps -qf 'name=^web$')",
            "docker kill $(docker ps -q)",
        )

    with ThreadPoolExecutor() as pool:
        list(pool.map(visit, "ab", "ba"))
    assert engine("ps", "--format={{.Names}}").split() == ["web"]
    engine("rm", "--force", "--time=0", "web")


def test_a_container_that_podman_lost_in_mid_start_is_stopped(engine, tmp_path):
    runtime = tmp_path / "runc"
    runtime.write_text(
        f'#!/bin/sh\n{tool("runc")} "$@" || exit\n'
        f'case "$*" in *" create "*) kill -9 $(cat {tmp_path}/client) ;; esac\n'
    )
    runtime.chmod(0o755)
    start = f"echo $$ >{tmp_path}/client\nexec docker --runtime={runtime} run -d {IMAGE} sleep 999"
    (tmp_path / "start").write_text(start)
    assert "exit status 137" in run_live(f"sh {tmp_path}/start").report
    wait_for(lambda: not engine.monitors())


def test_a_container_started_by_a_script_or_through_sudo_is_removed(tmp_path, monkeypatch):
    (tmp_path / "sudo").write_text('#!/bin/sh\n[ "$1" != -u ] || shift 2\nexec "$@"\n')
    (tmp_path / "sudo").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    (tmp_path / "start.sh").write_text(f"docker run -d {IMAGE} sleep 999")
    passes(
        f"sh {tmp_path}/start.sh",
        f"sudo -u root env A=1 docker run -it --hostname box {IMAGE}",
        console("$ hostname\nbox"),
        allow_root=True,
    )


def test_a_detached_server_is_awaited_and_its_death_noticed():
    start = f"docker run -d --name s {IMAGE} sh -c"
    passes(
        step(
            f"{start} 'sleep 1; touch /up; sleep 999'",
            background=True,
            ready="docker exec s ls /up",
        )
    )
    result = run_live(step(f"{start} 'echo no$((1 + 1)) memory'", background=True, ready="false"))
    assert outcomes(result) == ["failed"]
    assert "no2 memory" in result.report


def test_leaving_an_exec_shell_that_runs_a_server():
    passes(
        f"docker run -d --name a {IMAGE} sleep 999; docker exec -it a bash",
        step("sleep 999", background=True),
        "exit",
        console(f"$ hostname\n{HOST}"),
    )


def rewritten(line, folder, share=Share()):  # noqa: B008
    isolation = Isolation("id", share, folder, Engine(("false",)))
    return " ".join(isolation.rewrite(read_engine_line(line.split())))


def test_a_container_gets_only_the_leased_render_nodes(tmp_path):
    given = "run -it --device /dev/kfd --device=/dev/dri/ -e ROCR_VISIBLE_DEVICES --name x img a -t"
    assert rewritten(given, tmp_path, Share(["/dev/dri/renderD136"])) == (
        "run --name=x-id --label=execdocs.run=id -i "
        "--device=/dev/kfd --device=/dev/dri/renderD136 img a -t"
    )


def test_a_page_sees_and_manages_its_containers_as_it_named_them(engine):
    engine("run", "--detach", "--name=stranger", IMAGE, "sleep", "999")
    passes(
        f"id=$(docker run -d --name web {IMAGE} sleep 999)",
        "docker ps --format '{{.Names}}' | grep -x web",
        "test $(docker inspect --format '{{.Name}}' web) = web",
        "docker stop -t 0 ${id::5}",
        f"docker run -d {IMAGE} sleep 999; podman rm --all --force -t 0",
    )
    assert engine("ps", "--format={{.Names}}").split() == ["stranger"]
    engine("rm", "--force", "--time=0", "stranger")


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("update --restart always -m 4g web", "update --restart=always -m 4g web-id"),
        ("commit -m app app app:v2", "commit -m app app-id app:v2"),
        ("container cp app:/app app", "container cp app-id:/app app"),
        ("export -o app app", "export -o app app-id"),
        ("network create app", "network create app"),
        ("network connect app app", "network connect app app-id"),
        ("inspect --type image app", "inspect --type image app"),
        ("logs app -f", "logs -f app-id"),
        ("top app app", "top app-id app"),
        ("exec --newer x -t=false app ls app", "exec --newer=x app-id ls app"),
        ("stop app --no-such", "stop --no-such app-id"),
        ("build -t app . --no-such", "build -t app . --no-such"),
        ("buildx build --push -t app .", "buildx build --push -t app ."),
    ],
)
def test_only_the_name_of_a_container_gets_the_suffix(given, expected, tmp_path):
    rewritten("create --name app img", tmp_path)
    assert rewritten(given, tmp_path) == expected


def test_pruning_spares_what_others_made(engine):
    engine("create", "--name=stranger", IMAGE)
    passes(
        f"docker run --name mine {IMAGE} true",
        "docker system prune -af; docker image prune -af; docker volume prune -f",
        'test -z "$(docker ps -aq)"',
    )
    assert "remove what others" in run_live("docker builder prune -af").report
    assert engine.containers() == ["stranger"]
    engine("rm", "stranger")
    engine("image", "exists", IMAGE)


def test_a_container_that_passes_the_wrapper_is_named(engine):
    heard = []
    start = f"echo 'PATH=/usr/bin:/usr/sbin; podman create --name stray {IMAGE}' >start.sh"
    run_live(start, "bash start.sh", announce=heard.append)
    engine("rm", "stray")
    assert heard == [
        "page: container stray appeared during the run, untracked; it is left as it is"
    ]


@pytest.mark.parametrize(
    ("ending", "outcome"), [("docker exec s touch /go", "failed"), ("docker stop -t0 s", "passed")]
)
def test_a_detached_server_that_ends_after_it_was_ready(ending, outcome):
    server = f"docker run -d --name s {IMAGE} sh -c 'until ls /go; do sleep 0.1; done; exit 3'"
    wait = "docker wait s; sleep 2"
    result = run_live(step(server, background=True, ready="docker exec s true"), ending, wait)
    assert result.record.outcome == outcome, result.report


@pytest.mark.parametrize("entry", ["su guest", "su - guest", "unshare -u bash"])
def test_a_shell_inside_a_container_is_followed(entry):
    passes(
        f"docker run -it --cap-add SYS_ADMIN {IMAGE}",
        "echo guest:x:7:7::/tmp:/bin/sh >>/etc/passwd; chmod 755 /; outer=1",
        entry,
        'test -z "$outer"; cat >/dev/null',
        "exit",
        'test "$outer" = 1',
    )


def test_a_shell_behind_a_terminal_cannot_be_followed():
    result = run_live(f"docker run -dit --name a {IMAGE}", "podman attach a", "true", grace=1)
    assert outcomes(result)[2] == "not-reached"
