import os
import subprocess

import pytest

STANDINS = """
image: acme/server:*
source: made up
entrypoint: [acme]
cmd: [--port, 80]
workdir: /app
env: {MODE: fast}
files: {/app/config.json: "{}"}
---
command: acme
images: ["acme/server:*"]
source: made up
options: {--port: int}
does:
  - needs: device=/dev/kfd
  - prints: listening on ${port}
  - {serves: "${port}", routes: {GET /: up}}
---
command: version
source: made up
does: {prints: default}
---
command: version
images: ["acme/app:old*"]
source: made up
does: {prints: old}
"""


@pytest.fixture(scope="module", params=["sandboxed", "unnested", "bare"])
def theatre(request, theatre_in):
    return theatre_in(request.param)


def test_a_container_sees_only_what_is_passed_in(theatre):
    code = """
    export A=1 B=2; touch mine; printf '# note\\nC=3 4\\n' >vars
    docker run --rm -e A -e D=5 --env-file vars acme/app \\
        bash -c 'echo $A ${B-no} $C $D $EXECDOCS_RUN; test ! -e mine'
    """
    assert theatre.output(code) == ["1 no 3 4 5 this-run"]


def test_volumes_and_the_working_folder(theatre):
    code = """
    docker run -v "$PWD/out:/workspace" -w /workspace -e F=/workspace/b acme/app sh -c 'touch a $F'
    docker run -i --mount "type=bind,src=$PWD/out,dst=/data" acme/app bash <<EOF
    touch /data/c
    EOF
    docker run -v cache:/cache acme/app touch /cache/d
    docker run -v cache:/store acme/app ls /store/
    ls out
    """
    assert theatre.output(code) == ["d", "a", "b", "c"]


def test_an_interactive_shell_reads_the_runner_s_channel(theatre):
    stage = theatre.stage()
    control = theatre.work.with_name("control")
    for name in ("in", "out"):
        os.mkfifo(control / name)
    start = f'docker run -it -v "$PWD:/workspace" acme/app <{control}/in >{control}/out\n'
    with subprocess.Popen(
        stage.command, stdin=subprocess.PIPE, env=stage.env, cwd=theatre.work
    ) as host:
        host.stdin.write(start.encode())
        host.stdin.close()
        with (
            (control / "in").open("w", buffering=1) as commands,
            (control / "out").open() as output,
        ):
            commands.write("echo ready\n")
            assert output.readline() == "ready\n"
            commands.write(stage.adapt("cd /workspace && touch made; exit 3\n", True))
    assert host.returncode == 3
    assert (theatre.work / "made").exists()


def test_a_detached_container_s_life(theatre):
    code = """
    docker run -dit --name box -e A=1 acme/app >/dev/null
    docker exec -e B=2 box sh -c 'echo $A$B >note'
    docker exec box cat note
    docker cp box:/note .; cat note
    docker run --name box acme/app true 2>&1 || :
    docker rm box 2>&1 || :
    docker ps --format '{{.Names}}'
    docker kill box
    docker exec box true 2>&1 || :
    docker start box; docker inspect -f '{{.State.Running}}' box
    docker rm -f box
    docker run --rm --name box acme/app true; docker ps -aq
    """
    assert theatre.output(code) == [
        *("12", "12"),
        'docker: the container name "box" is already in use',
        "docker: cannot remove container box: it is running; stop it first",
        *("box", "box"),
        "docker: container box is not running",
        *("box", "true", "box"),
    ]


def test_a_server_image_is_reached_only_through_a_published_port(theatre):
    code = """
    docker network create net >/dev/null
    docker run -d --network net --name server --device /dev/kfd -p 8080:80 acme/server:1 >/dev/null
    trap 'docker stop server' EXIT
    curl -s --retry 9 --retry-connrefused localhost:8080; echo
    curl -s localhost:80 || echo $?
    docker run --network net acme/app curl -s server; echo
    docker logs server
    docker run --entrypoint sh acme/server:1 -c 'echo $MODE; cat config.json /app/config.json; echo'
    """
    assert theatre.output(code) == ["up", "7", "up", "listening on 80", "fast", "{}{}", "server"]


def test_going_back_into_a_container(theatre):
    code = """
    echo 'echo kept >note' | docker run -it --name box acme/app
    echo 'cat note' | docker start -ai box
    docker start box; echo 'cat note; exit' | docker attach box; docker ps -q
    """
    assert theatre.output(code) == ["kept", "box", "kept"]


def test_a_stand_in_is_chosen_by_image(bare):
    code = "version; docker run acme/app:new version; docker run docker.io/acme/app:old1 version"
    assert bare.output(code) == ["default", "default", "old"]


def test_a_container_s_processes_end_with_it(bare):
    code = """
    docker run -v "$PWD:/w" acme/app sh -c 'flock /w/lock sh -c "touch /w/held; sleep 60" &
        until test -e /w/held; do sleep 0.01; done'
    flock -w 10 lock echo free
    """
    assert bare.output(code) == ["free"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--shm-sise 8G acme/app", "nearest: --shm-size"),
        ("--shm-size big acme/app", "invalid value"),
        ("--name --rm acme/app", "invalid value '--rm'"),
        ("--cap-add SYS_PTRCE acme/app", "invalid value"),
        ("--security-opt seccomp acme/app", "invalid value"),
        ("--device /dev/renderD130 acme/app", "no such file"),
        ("-v a/b:/data acme/app", "use an absolute path"),
        ("-v $UNSET:/data acme/app", "nothing before the colon"),
        ("-v $PWD:data acme/app", "must be absolute"),
        ("--env-file none acme/app", "No such file"),
        ("acme/server:1", "pass it in with --device"),
        ("acme/app acme", "command not found"),
        ("acme/app docker ps", "leave it first"),
        ("-v $PWD:/data:ro acme/app touch /data/a", "Read-only"),
    ],
)
def test_refused(sandboxed, arguments, message):
    assert message in sandboxed.error(f"docker run {arguments}")


def test_in_a_sandbox_a_container_has_its_own_root(sandboxed):
    code = """
    docker run -h box acme/app sh -c 'mkdir /app && echo $(id -u) $(hostname) $PWD $HOME'
    docker run -v "$PWD:/root:rw" acme/app python3 -c 'import os; print(os.path.exists("/app"))'
    """
    assert sandboxed.output(code) == ["0 box / /root", "False"]


@pytest.mark.parametrize(
    "command",
    ["", "bash -li", "env A=1 bash", "bash -c 'cd /tmp && exec bash'", "bash --noprofile"],
)
def test_standard_input_goes_to_any_command_and_only_with_i(sandboxed, command):
    code = f"""
    say() {{ echo "echo $1 \\$HOSTNAME"; }}
    say run | docker run -it -h box --name box acme/app {command}
    say start | docker start -ai box
    say lost | docker start -a box
    docker start box >/dev/null; say exec | docker exec -i box {command or "bash"}
    say lost | docker exec box bash
    {{ say running; echo exit; }} | docker start -ai box
    say lost | docker run --name closed acme/app {command}
    say lost | docker start -ai closed
    """
    assert sandboxed.output(code) == ["run box", "start box", "exec box", "running box"]


def test_what_the_engine_says_of_its_containers(bare):
    code = r"""
    id=$(docker run -d --name web -p 8080:80 -l a=b acme/app sleep 60)
    docker run --name done acme/app false || :
    docker ps --format '{{.Names}}' | grep -x web
    docker container ls -a --format 'table {{.Names}}\t{{.Image}}\t{{.State}}'
    docker ps -a --filter name=^do --filter name=x --format '{{json .Names}} {{.Status}}'
    docker update --restart unless-stopped web
    docker inspect -f '{{.HostConfig.RestartPolicy.Name}} {{.State.Running}}' web
    docker port web 80; docker images --format '{{.Repository}}'
    test "$(docker stop --time 1 "${id:0:4}")" = "${id:0:4}"
    docker container prune -f; docker ps -aq
    """
    assert bare.output(code) == [
        *("web", "NAMES   IMAGE   STATE", "done   acme/app   exited", "web   acme/app   running"),
        *('"done" Exited (1) 1 second ago', "web", "unless-stopped true"),
        *("0.0.0.0:8080", "acme/app"),
    ]
    assert bare.staged.unchecked() == []


def test_the_rest_of_the_engine(bare):
    code = """
    docker system prune -af; docker stats --no-stream; docker network create net >log
    docker network inspect net bridge >log; docker save -o a.tar acme/app; docker load -i a.tar
    for _ in 1 2; do podman run -d --replace --name a --network net acme/app sleep 60 >log; done
    docker pause a >log; docker unpause a >log; docker exec a true
    docker tag acme/app mine; docker rmi acme/app
    podman rm -af; docker network rm net; docker run --rm gone true; docker rmi gone
    """
    assert bare.output(code) == ["a", "net"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("docker run --rm --restart always acme/app", "--restart and --rm"),
        ("docker run -p 99999:80 acme/app", "up to 65535"),
        ("docker run --ulimit memlok=-1 acme/app", "choose from"),
        ("docker run --mount type=bnd,dst=/a acme/app", "the type is bind"),
        ("docker run --network none-such acme/app", "network none-such not found"),
        ("docker run --mount src=a,dst=/a,reaonly acme/app", "KEY=VALUE pairs"),
        ("docker run --health-interval 5 acme/app", "a duration"),
        ("docker run --gpus every acme/app", "all, a count"),
        ("docker ps --filter nmae=a", "choose from"),
        ("docker run --replace --name a acme/app", "unknown option"),
        ("docker network create a; docker network create a", "already exists"),
        ("docker ps --format '{{.Name}}'", "can't evaluate field Name"),
        ("docker port web", "No such container"),
        ("docker create --rm --name a b; docker update --restart always a", "AutoRemove"),
        ("docker create --name a b; docker kill a", "not running"),
        ("docker run --name a b true; docker rmi b", "container a uses it"),
        ("docker run -d --name a b sleep 60; docker pause a; docker exec a true", "is paused"),
        ("docker create --name web b; docker run acme/app curl web", "cannot reach"),
        ("echo 'A B=1' >vars; docker run --env-file vars a", "invalid environment variable"),
        ("docker run -d -a stdout a", "--attach and --detach"),
        ("podman run --replace a", "without --name"),
        ("docker run --volumes-from gone a", "No such container: gone"),
        ("docker run --network container:gone a", "No such container: gone"),
        ("docker run -dp 81:1 a sleep 60; docker run -p 81:2 a", "port 81 is already allocated"),
        ("docker run -v a1:/x -v a2:/x a", "Duplicate mount point: /x"),
        ("docker run --mount type=bind,src=$PWD/gone,dst=/x a", "path does not exist"),
        ("docker create --name a b; docker update --restart often a", "often"),
        ("docker create --name a b; docker network connect gone a", "network gone not found"),
        ("docker volume create a/b", "not a name for a volume"),
        ("docker create --name a b; docker port a 80", "no public port '80'"),
        ("docker volume rm gone", "volume gone not found"),
        ("docker build gone", "gone: no such file"),
        ("touch Containerfile; podman build . && docker build .", "docker: ./Dockerfile"),
        ("docker run a ./gone", "./gone: No such file"),
    ],
)
def test_what_the_engine_refuses(bare, code, message):
    assert message in bare.error(code)


def test_networks_and_volumes(sandboxed):
    code = """
    docker run -d --name server --device /dev/kfd -p 81:80 acme/server:1 >log
    docker run -di --name client acme/app >log; trap 'docker rm -f server client gone >log' EXIT
    docker network create net >log; docker volume create data >log
    docker network ls -q; docker volume ls; docker inspect -f '{{.Name}}' data
    docker run acme/app curl -s --retry 9 --retry-connrefused host.docker.internal:81; echo
    docker run --network container:server acme/app curl -s localhost; echo
    docker network connect net server; docker network connect net client
    docker exec client curl -s server; echo
    docker network disconnect net client; docker exec client curl -s server 2>log || echo apart
    """
    assert sandboxed.output(code) == [
        *("bridge", "host", "none", "net", "NAME", "data", "data", "up", "up", "up", "apart"),
    ]


def test_a_detached_command_runs_with_the_container_s_own_path(bare):
    code = """
    mkfifo said; docker run -di --name box -v "$PWD:/w" -e PATH=/opt/bin acme/app >log
    docker exec -d box sh -c 'echo "${PATH##*:}" | cat >/w/said'; cat said; docker rm -f box
    """
    assert bare.output(code) == ["/opt/bin", "box"]
