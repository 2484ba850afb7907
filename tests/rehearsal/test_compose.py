"""`docker compose` runs the services of its file."""

import pytest

STANDINS = """
image: acme/server:2
source: made up
entrypoint: [acme]
---
command: acme
source: made up
options: {--port: int}
does: {serves: "${port}", routes: {GET /: up}}
"""
FILE = """
mkdir -p app/data; cd app; echo TAG=2 >.env; cat >compose.yaml <<'END'
services:
  web:
    image: acme/server:${TAG:?set it}
    command: --port 80
    ports: ["${PORT:-8080}:80"]
  client:
    image: acme/app
    command: [sleep, 60]
    environment: {WHO: $$me}
    volumes: [./data:/data]
    depends_on: [web]
END
"""


def test_a_project_s_life(sandboxed):
    code = """
    docker compose up -d client; docker ps --format '{{.Names}}' | sort
    curl -s --retry 9 --retry-connrefused localhost:8080; echo
    echo 'curl -s web; echo " $WHO"; touch /data/a' | docker-compose exec client bash; ls data
    docker compose -f compose.yaml run --rm client echo once </dev/null
    docker compose down; docker compose ps -aq
    """
    expected = ["app-client-1", "app-web-1", "up", "up $me", "a", "once"]
    assert sandboxed.output(FILE + code) == expected


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("cd ..; docker compose up", "no configuration file"),
        ("podman compose up -d wbe", "no such service: wbe"),
        ("docker compose -f compose.yaml web up -d", "`up` belongs before it"),
        ("rm .env; docker compose up", "required variable TAG"),
        ("PORT=99999 docker compose up -d", "ports up to 65535"),
        ("echo ': [' >>compose.yaml; docker compose config", "compose.yaml"),
        ("echo 'services: [a]' >compose.yaml; docker compose up", "must map each name"),
        ("sed -i 's/web]/wbe]/' compose.yaml; docker compose up -d", "undefined service"),
        ("echo '    profiles:' >>compose.yaml; docker compose up -d", "list of names"),
        ("""echo '  new: {image: a, command: a"b}' >>compose.yaml; docker compose up""", 'a"b'),
        ("echo '  new: {command: ls}' >>compose.yaml; docker compose up -d", "neither an image"),
        ("echo '  new: {build: data}' >>compose.yaml; docker compose build", "data/Dockerfile"),
        ("echo '    privileged: false' >>compose.yaml; docker compose run client rocminfo", "kfd"),
    ],
)
def test_refused(sandboxed, code, message):
    assert message in sandboxed.error(FILE + code)


def test_an_override_adds_to_a_service_in_the_long_form(sandboxed):
    code = """
cat >compose.override.yaml <<'END'
services:
  client:
    environment: [WHAT=more]
    env_file: [{path: absent.env, required: false}]
    volumes: [{type: bind, source: ., target: /app, read_only: true}]
END
docker compose run client sh -c 'echo $WHO $WHAT; ls -d /data /app/data; ! touch /app/a'
"""
    assert sandboxed.output(FILE + code) == ["$me more", "/app/data", "/data"]


def test_a_service_s_own_settings(sandboxed):
    code = """
cat >>compose.yaml <<'END'
  once:
    image: acme/app
    entrypoint: [echo, "${TAG:+tagged}${UNSET:+never}"]
    command: done
    privileged: true
    profiles: [more]
    volumes: [{type: bind, source: data, target: /data}]
END
docker compose version; docker compose config --services
docker compose --profile more up once; docker compose up once; docker compose logs once | wc -l
docker compose run --entrypoint sh -w /data once -c 'rocminfo >found'; ls data
"""
    assert sandboxed.output(FILE + code) == [
        *("web", "client", "tagged done", "tagged done", "tagged done", "2", "found"),
    ]


def test_a_file_that_includes_others_is_unchecked(sandboxed):
    sandboxed.output(FILE + "echo 'include: [more.yaml]' >>compose.yaml; docker compose up -d new")
    assert sandboxed.staged.unchecked_items() == [("words", "docker compose up -d new")]
