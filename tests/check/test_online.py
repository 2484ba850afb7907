"""Look-ups against servers on this host: Debian's registry, and mocks for what it cannot do."""

import hashlib
import json
import re
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
import requests

from sphinxext.execdocs.check.online import look_up
from sphinxext.execdocs.plan import Image, Repository
from sphinxext.execdocs.syntax.images import parse_image
from tests.support import tool

MANIFEST = "application/vnd.oci.image.manifest.v1+json"
INDEX = "application/vnd.oci.image.index.v1+json"
OTHER = "sha256:" + "0" * 64


def digest_of(body):
    return f"sha256:{hashlib.sha256(body).hexdigest()}"


def ask_image(name, digest=None):
    return [(f.rule, f.message) for f in look_up([Image(name, digest, "/a.yaml", 2)], [])]


def ask_model(name):
    return [f.rule for f in look_up([], [Repository(name, "/a.yaml", 5)])]


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    """The host of a real registry that holds acme/app:one and :many, and their digests."""
    folder = tmp_path_factory.mktemp("registry")
    storage = {"filesystem": {"rootdirectory": str(folder)}}
    settings = {"version": "0.1", "storage": storage, "http": {"addr": "127.0.0.1:0"}}
    (folder / "config.yml").write_text(json.dumps(settings))
    command = [tool("docker-registry"), "serve", folder / "config.yml"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as server:
        try:
            lines = (re.search(rb"listening on ([\d.:]+)", line) for line in server.stderr)
            host = next(filter(None, lines))[1].decode()
            yield host, push(f"http://{host}/v2/acme/app")
        finally:
            server.terminate()


def push(url):
    web = requests.Session()
    web.trust_env = False

    def put(target, media_type, document, **query):
        body = json.dumps(document).encode()
        web.put(target, body, params=query, headers={"Content-Type": media_type}).raise_for_status()
        return {"mediaType": media_type, "digest": digest_of(body), "size": len(body)}

    upload = web.post(f"{url}/blobs/uploads/").headers["Location"]
    config = put(upload, "application/vnd.oci.image.config.v1+json", {}, digest=digest_of(b"{}"))
    one = put(
        f"{url}/manifests/one", MANIFEST, {"schemaVersion": 2, "config": config, "layers": []}
    )
    many = put(f"{url}/manifests/many", INDEX, {"schemaVersion": 2, "manifests": [one]})
    return {"one": one["digest"], "many": many["digest"]}


@pytest.fixture
def serve():
    """Start a server whose `answer(request)` gives status, headers and body."""
    servers = []

    def start(answer):
        seen = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                seen.append(self)
                status, headers, body = answer(self)
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                if self.command == "GET":
                    self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

            do_HEAD = do_GET

            def log_message(self, *_):
                pass

        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=servers[-1].serve_forever, args=[0.01]).start()
        return f"127.0.0.1:{servers[-1].server_port}", seen

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def test_a_tag_with_its_recorded_digest(registry):
    host, digests = registry
    assert ask_image(f"{host}/acme/app:one") == []
    assert ask_image(f"{host}/acme/app:one", digests["one"]) == []
    assert ask_image(f"{host}/acme/app@{digests['one']}") == []


@pytest.mark.parametrize("recorded", ["one", "many"])
def test_a_manifest_list_matches_by_its_own_digest_or_a_platforms(registry, recorded):
    host, digests = registry
    assert ask_image(f"{host}/acme/app:many", digests[recorded]) == []


@pytest.mark.parametrize("tag", ["one", "many"])
def test_a_tag_that_moved_is_reported_with_its_new_digest(registry, tag):
    host, digests = registry
    [(rule, message)] = ask_image(f"{host}/acme/app:{tag}", OTHER)
    assert rule == "moved-tag"
    assert digests[tag] in message


@pytest.mark.parametrize("name", ["acme/app:gone", "acme/gone:one", "Not A Name"])
def test_an_image_that_does_not_exist(registry, name):
    assert [rule for rule, _ in ask_image(f"{registry[0]}/{name}")] == ["missing-image"]


@pytest.mark.parametrize("key", ["token", "access_token"])
def test_the_token_flow(serve, monkeypatch, key):
    monkeypatch.setenv("HF_TOKEN", "hub-secret")
    issuer, asked = serve(lambda _: (200, {}, {key: "pull-token"}))
    challenge = {"WWW-Authenticate": f'Bearer realm="http://{issuer}/token",service="a, b"'}

    def answer(request):
        allowed = request.headers["Authorization"] == "Bearer pull-token"
        return (200, {}, b"{}") if allowed else (401, challenge, {})

    host, seen = serve(answer)
    assert ask_image(f"{host}/acme/app:1", digest_of(b"{}")) == []
    [request] = asked
    query = parse_qs(urlsplit(request.path).query)
    assert query == {"service": ["a, b"], "scope": ["repository:acme/app:pull"]}
    assert not any("hub-secret" in str(request.headers) for request in seen + asked)


@pytest.mark.parametrize(
    ("status", "headers", "said"),
    [
        (401, {"WWW-Authenticate": 'Basic realm="a"'}, "wants a login"),
        (401, {"WWW-Authenticate": 'Bearer realm="file:///token"'}, "does not use HTTPS"),
        (403, {}, "denied"),
        (429, {"Retry-After": "0"}, "too many requests"),
        (429, {"Retry-After": "3600"}, "too many requests"),
        (500, {}, "500"),
        (200, {}, "JSON"),
    ],
)
def test_could_not_ask_is_not_does_not_exist(serve, status, headers, said):
    host, _ = serve(lambda _: (status, headers, b"<html>"))
    [(rule, message)] = ask_image(f"{host}/acme/app:1", OTHER)
    assert rule == "could-not-ask"
    assert said in message


@pytest.mark.parametrize(("status", "rules"), [(200, []), (403, ["could-not-ask"])])
def test_with_no_digest_to_compare_one_request_is_enough(serve, status, rules):
    host, seen = serve(lambda _: (status, {}, b""))
    assert ([rule for rule, _ in ask_image(f"{host}/acme/app:1")], len(seen)) == (rules, 1)


def test_a_token_server_that_gives_no_token(serve):
    issuer, _ = serve(lambda _: (200, {}, {}))
    host, _ = serve(lambda _: (401, {"WWW-Authenticate": f'Bearer realm="http://{issuer}"'}, {}))
    assert "gave no token" in ask_image(f"{host}/acme/app:1")[0][1]


def test_a_server_that_hangs_up(serve):
    host, _ = serve(lambda request: request.connection.shutdown(2) or (200, {}, b""))
    [(rule, message)] = ask_image(f"{host}/acme/app:1")
    assert rule == "could-not-ask"
    assert f"no answer from {host}" in message


def test_a_rate_limit_is_waited_out(serve, monkeypatch):
    monkeypatch.setattr("time.sleep", (waits := []).append)
    statuses = iter([429, 429, 200])
    host, _ = serve(lambda _: (next(statuses), {"Retry-After": "3"}, b""))
    assert (ask_image(f"{host}/acme/app:1"), waits) == ([], [3, 3])


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("ubuntu", ("registry-1.docker.io", "library/ubuntu", "latest", None)),
        ("docker.io/acme/app:1.2_a", ("registry-1.docker.io", "acme/app", "1.2_a", None)),
        ("r.example:5000/a/b/c:1@sha256:ab", ("r.example:5000", "a/b/c", "1", "sha256:ab")),
        ("localhost/app", ("localhost", "app", "latest", None)),
    ],
)
def test_names_are_read_as_docker_reads_them(name, parts):
    assert parse_image(name) == parts


@pytest.mark.parametrize("name", ["ubuntu:24.04", "localhost/app:1"])
def test_a_name_is_listed_as_docker_lists_it(name):
    assert parse_image(name).short == name


@pytest.mark.parametrize(
    ("answer", "token", "rules"),
    [
        ((200, {}, {"gated": False}), "", []),
        ((200, {}, {"gated": "manual"}), "", ["gated-model"]),
        ((403, {"X-Error-Code": "GatedRepo"}, {}), "good", ["gated-model"]),
        ((401, {}, {}), "", ["missing-model"]),
        ((404, {"X-Error-Code": "RepoNotFound"}, {}), "good", ["missing-model"]),
        ((401, {}, {}), "expired", ["could-not-ask"]),
        ((429, {"Retry-After": "0"}, {}), "", ["could-not-ask"]),
    ],
)
def test_the_hubs_answers(serve, monkeypatch, answer, token, rules):
    host, seen = serve(lambda _: answer)
    monkeypatch.setenv("HF_ENDPOINT", f"http://{host}/")
    monkeypatch.setenv("HF_TOKEN", token)
    assert ask_model("acme/model") == rules
    assert seen[0].path == "/api/models/acme/model"
    assert seen[0].headers["Authorization"] == (f"Bearer {token}" if token else None)


def test_a_token_does_not_follow_a_redirect_to_another_server(serve, monkeypatch):
    elsewhere, seen = serve(lambda _: (200, {}, {}))
    host, _ = serve(lambda _: (307, {"Location": f"http://{elsewhere}/moved"}, b""))
    monkeypatch.setenv("HF_ENDPOINT", f"http://{host}")
    monkeypatch.setenv("HF_TOKEN", "hub-secret")
    assert ask_model("acme/model") == []
    assert [request.headers["Authorization"] for request in seen] == [None]


@pytest.mark.parametrize("mode", [[], ["--no-conf"]], ids=["sphinx", "loose"])
def test_the_command_asks_only_with_the_flag(project, serve, mode):
    statuses = {"image": 200}
    host, seen = serve(
        lambda request: (
            statuses["image"] if request.path.startswith("/v2/") else 200,
            {},
            {"gated": "auto"},
        )
    )
    data = f"image:\n  tag: {host}/acme/app:1\nmodels:\n- {{id: a, name: A, repo: acme/a}}\n"
    project.write("a.yaml", data)
    project.write("a.rst", "A\n=\n\n.. catalog:: /a.yaml\n")

    def check(*flags):
        return project.execdocs(
            "check", "docs", *mode, *flags, env={"HF_ENDPOINT": f"http://{host}"}
        )

    assert (check().returncode, seen) == (0, [])
    for statuses["image"], status, line in [
        (200, 0, "docs/a.yaml:4: gated-model: "),
        (404, 1, "docs/a.yaml:2: missing-image: "),
        (500, 2, "docs/a.yaml:2: could-not-ask: "),
    ]:
        result = check("--online")
        assert result.returncode == status
        assert result.stdout.startswith(line)
