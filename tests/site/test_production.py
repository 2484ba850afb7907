"""The production guide's own steps, with a real HAProxy, Kubernetes API server and Slurm.

The replicas are small mock servers. Everything listens on loopback, on ports that were free.
"""

import http.client
import json
import os
import re
import socket
import ssl
import subprocess
import threading
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml

from sphinxext.execdocs.extract import load_plan
from tests.machine import Machine
from tests.site.building import DOCS
from tests.support import tool

PAGE = "how-to/serving/production"
MODEL = "gpt-oss-20b"
PATIENCE = 120  # seconds, on a loaded machine
CHAT = "/v1/chat/completions"


@pytest.fixture(scope="module")
def scenarios():
    return {each.id: each for each in load_plan(DOCS).scenarios if each.page == PAGE}


def step(scenarios, name, words, model=MODEL):
    """The code of the one step of a scenario that holds these words."""
    (code,) = (s.code for s in scenarios[f"{PAGE}#{name}[{model}]"].steps if words in s.code)
    return code + "\n"


def bash(code, folder, env=None):
    command = ["bash", "-e", "-o", "pipefail", "-c", code]
    env = os.environ | {"no_proxy": "*"} | (env or {})
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


def succeed(code, folder, env=None):
    done = bash(code, folder, env)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def free_ports(count):
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def running(command, log, **options):
    with (
        log.open("w") as file,
        subprocess.Popen(command, stdout=file, stderr=file, **options) as process,
    ):
        try:
            yield
        finally:
            process.kill()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        if self.path == "/health":
            self.send_response(200 if self.server.is_healthy else 503)
            self.end_headers()
        else:
            self.do_POST()

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self.headers)
        if body != b"silence":
            self.send_response(200)
            self.end_headers()
            self.wfile.write(f"{self.server.server_port} {self.server.reply}\n".encode())
        if body in {b"stream", b"silence"}:
            with suppress(ConnectionError):
                self.rfile.read()  # until the proxy hangs up
            self.server.hung_up.set()


class Replica(ThreadingHTTPServer):
    """Answers with its port. To the body `stream` it never ends its answer, to `silence` never
    begins it."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.is_healthy, self.reply = True, "Paris"
        self.requests, self.hung_up = [], threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class Node:
    """The guide's proxy in front of two replicas."""

    def __init__(self, scenarios, folder, held):
        self.scenarios, self.folder = scenarios, folder / "proxy"
        self.replicas = [Replica(), Replica()]
        for replica in self.replicas:
            held.callback(replica.stop)
        self.port, self.metrics_port = free_ports(2)
        succeed(self.code("mkdir -m 700") + self.code("keys.map\n", "openssl req"), folder)
        self.header = (self.folder / "first-client.txt").read_text().strip().partition(": ")[2]
        # Checks come 40 times as often, so that the tests need not wait for them.
        settings = self.code("frontend api").replace("inter 2s", "inter 50ms")
        (self.folder / "haproxy.cfg").write_text(settings)
        succeed(self.code('echo "backend replicas"'), self.folder)
        start = self.code("--name vllm-proxy").partition(" haproxy -f")[2].partition("&&")[0]
        command = [tool("haproxy"), "-f", *start.split()]
        held.enter_context(running(command, self.folder / "log", cwd=self.folder))
        wait_until(lambda: self.healthy_replicas() == 2)

    def code(self, *markers):
        """Steps of the guide, with this node's ports."""
        steps = self.scenarios[f"{PAGE}#docker[{MODEL}]"].steps
        code = "".join(
            next(f"{s.code}\n" for s in steps if marker in f"{s.code}\n") for marker in markers
        )
        ports = " ".join(str(replica.server_port) for replica in self.replicas)
        code = code.replace(":8443", f":{self.port}").replace(":8404", f":{self.metrics_port}")
        return code.replace('"${PORTS[@]}"', ports)

    def send(self, path=CHAT, body=None, header=...):
        context = ssl.create_default_context(cafile=self.folder / "tls.crt")
        client = http.client.HTTPSConnection(
            "localhost", self.port, timeout=PATIENCE, context=context
        )
        header = self.header if header is ... else header
        client.request("POST", path, body, {"Authorization": header} if header else {})
        return client

    def ask(self, *arguments, **options):
        """The status of the answer, and its first word, which from a replica is its port."""
        with self.send(*arguments, **options).getresponse() as answer:
            return answer.status, answer.read().decode().split()[0]

    def metrics(self):
        url = f"http://127.0.0.1:{self.metrics_port}/metrics"
        return bash(f"curl -s {url}", self.folder).stdout

    def healthy_replicas(self):
        counts = [
            line for line in self.metrics().splitlines() if "_backend_active_servers{" in line
        ]
        return int(counts[0].split()[-1]) if counts else None


@pytest.fixture
def node(scenarios, tmp_path):
    tool("openssl")
    with ExitStack() as held:
        yield Node(scenarios, tmp_path, held)


def test_the_guides_own_trial_of_the_proxy_prints_what_it_shows(node):
    assert "Paris" in succeed(node.code("--retry 10"), node.folder)
    lines = node.code("status()").splitlines()
    commands = "\n".join(line[2:] for line in lines if line.startswith("$ "))
    shown = [line for line in lines if not line.startswith("$ ")]
    assert succeed(commands, node.folder).split() == shown == ["401", "401", "404"]


def test_what_is_refused_reaches_no_replica(node):
    key = node.header.removeprefix("Bearer ")
    stored_hash = (node.folder / "keys.map").read_text().split()[0]
    wrong = [None, "Bearer", key, f"Basic {key}", f"Bearer {stored_hash}"]
    for header in [*wrong, node.header[:-1], node.header + "A", node.header.lower()]:
        assert node.ask(header=header)[0] == 401, header
    unlisted = ["/", "/metrics", "/health", "/invocations", "/v1/load_lora_adapter"]
    for path in [*unlisted, "/v1/models/../../metrics", "/v1/models/", "/metrics?/v1/models"]:
        assert node.ask(path)[0] == 404, path
    assert [replica.requests for replica in node.replicas] == [[], []]


def test_the_key_is_in_neither_the_request_passed_on_nor_the_log_nor_the_list(node):
    assert node.ask()[0] == 200
    (headers,) = node.replicas[0].requests + node.replicas[1].requests
    assert "Authorization" not in headers
    wait_until(lambda: " first-client vllm-" in (node.folder / "log").read_text())
    for name in ("log", "keys.map"):
        assert node.header.split()[1] not in (node.folder / name).read_text()
    assert node.folder.stat().st_mode & 0o077 == 0


def test_an_answer_streams_and_meanwhile_requests_go_to_the_idle_replica(node):
    with node.send(body="stream").getresponse() as stream:
        busy = stream.readline().decode().split()[0]
        others = {node.ask() for _ in range(4)}
    (idle,) = {str(replica.server_port) for replica in node.replicas} - {busy}
    assert others == {(200, idle)}


def test_a_replica_learns_that_its_client_has_gone(node):
    client = node.send(body="silence")
    wait_until(lambda: any(replica.requests for replica in node.replicas))
    client.close()
    wait_until(lambda: any(replica.hung_up.is_set() for replica in node.replicas))


def test_a_replica_that_has_just_died_costs_no_request(node):
    node.replicas[0].stop()
    assert {node.ask() for _ in range(4)} == {(200, str(node.replicas[1].server_port))}


def test_an_unhealthy_replica_is_left_out_until_it_recovers(node):
    first, second = node.replicas
    first.is_healthy = False
    wait_until(lambda: node.healthy_replicas() == 1)
    assert {node.ask() for _ in range(4)} == {(200, str(second.server_port))}
    second.is_healthy = False
    wait_until(lambda: node.healthy_replicas() == 0)
    assert node.ask()[0] == 503
    first.is_healthy = True
    wait_until(lambda: node.healthy_replicas() == 1)
    assert node.ask() == (200, str(first.server_port))


def test_the_health_check_names_a_replica_that_talks_nonsense(node):
    assert "restart: none" in succeed(node.code("unwell=()"), node.folder)
    node.replicas[1].reply = "!!!!"
    done = bash(node.code("unwell=()"), node.folder)
    assert done.returncode == 1
    assert done.stdout == f"Replicas to restart: vllm-{node.replicas[1].server_port}\n"


def test_the_proxy_has_the_metrics_that_the_guide_names(node):
    listed = yaml.safe_load((DOCS / "data/serving/production.yaml").read_text())["metrics"]
    names = {each["name"] for each in listed if each["name"].startswith("haproxy")}
    assert names
    assert names <= {line.partition("{")[0] for line in node.metrics().splitlines()}


@pytest.fixture
def cluster(tmp_path):
    """An API server with no nodes. Yields the variables that lead kubectl to it."""
    store, peers, port = free_ports(3)
    succeed(f"{tool('openssl')} genrsa -out accounts.key", tmp_path)
    (tmp_path / "tokens").write_text("test,test,test,system:masters\n")
    etcd = f"""--data-dir etcd --unsafe-no-fsync --listen-peer-urls http://127.0.0.1:{peers}
        --listen-client-urls http://127.0.0.1:{store}
        --advertise-client-urls http://127.0.0.1:{store}"""
    server = f"""--etcd-servers http://127.0.0.1:{store} --cert-dir certificates
        --bind-address 127.0.0.1 --secure-port {port}
        --advertise-address 127.0.0.1 --endpoint-reconciler-type none
        --service-cluster-ip-range 10.0.0.0/24 --token-auth-file tokens
        --service-account-issuer test --service-account-key-file accounts.key
        --service-account-signing-key-file accounts.key"""
    address = {"server": f"https://127.0.0.1:{port}", "insecure-skip-tls-verify": True}
    settings = {
        "clusters": [{"name": "test", "cluster": address}],
        "users": [{"name": "test", "user": {"token": "test"}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    (tmp_path / "kubeconfig").write_text(json.dumps(settings))
    env = {
        "HOME": str(tmp_path),
        "KUBECONFIG": str(tmp_path / "kubeconfig"),
        "PATH": f"{Path(tool('kubectl')).parent}{os.pathsep}{os.environ['PATH']}",
    }
    with (
        running([tool("etcd"), *etcd.split()], tmp_path / "etcd.log", cwd=tmp_path),
        running([tool("kube-apiserver"), *server.split()], tmp_path / "api.log", cwd=tmp_path),
    ):
        wait_until(lambda: "Serving securely" in (tmp_path / "api.log").read_text())
        wait_until(lambda: bash("kubectl get namespace default", tmp_path, env).returncode == 0)
        yield env


def test_a_real_api_server_accepts_the_manifest_and_the_secret(scenarios, cluster, tmp_path):
    def code(words):
        return step(scenarios, "kubernetes", words, "llama-3.1-8b")

    manifest, env = code("kind: Deployment"), cluster | {"HF_TOKEN": "a-token"}
    (tmp_path / "vllm.yaml").write_text(manifest)
    # With no node, the wait for the replicas would never end.
    create = code("kubectl create -f").splitlines()[0]
    done = bash(code("create secret") + create, tmp_path, env)
    assert (done.returncode, done.stdout.count(" created"), done.stderr) == (0, 4, "")
    token = "kubectl get secret huggingface -o jsonpath={.data.token} | base64 -d"
    assert succeed(token, tmp_path, env) == "a-token"
    assert succeed(code("delete -f") + code("delete secret"), tmp_path, env).count("deleted") == 4
    (tmp_path / "vllm.yaml").write_text(manifest.replace("livenessProbe", "livelinessProbe"))
    assert "unknown field" in bash(create, tmp_path, env).stderr


def test_a_real_slurm_runs_the_job_on_one_gpu_and_cancels_it(scenarios):
    with closing(Machine()) as machine:
        machine.start_slurm()
        folder = machine.folder()
        server = "env | grep _VISIBLE_DEVICES=; echo Application startup complete; sleep 999"
        (folder / "apptainer").write_text(f"#!/bin/sh\n{server}\n")
        (folder / "apptainer").chmod(0o755)
        # This cluster does not count memory.
        script = step(scenarios, "slurm", "#SBATCH").replace("#SBATCH --mem=64G\n", "")
        (folder / "vllm.sbatch").write_text(script)
        submit = step(scenarios, "slurm", "sbatch --parsable").replace("sleep 10", "sleep 0.1")
        code = f"PATH=$PWD:$PATH\n{submit}{step(scenarios, 'slurm', 'scancel')}"
        printed = machine.check("bash", "-e", "-c", code, cwd=folder)
        assert "To connect: ssh -N -L 8000:/tmp/vllm." in printed
        log = (folder / "vllm-1.log").read_text().splitlines()
        assert [line for line in log if "_VISIBLE_" in line] == ["ROCR_VISIBLE_DEVICES=0"]
        wait_until(lambda: not machine.check("squeue", "--noheader"))


def test_docker_kubernetes_and_slurm_start_the_same_server(scenarios, tmp_path):
    (tmp_path / "bin").mkdir()
    programs = {"env": 'printf "%s\\n" "$@"', "apptainer": 'shift 2; exec "$@"', "curl": ""}
    for name, code in programs.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{code}\n")
        (tmp_path / "bin" / name).chmod(0o755)
    env = {"PATH": f"{tmp_path}/bin{os.pathsep}{os.environ['PATH']}"}
    models = [each.variant for each in scenarios.values() if each.name == "docker"]
    assert MODEL in models
    for model in models:
        codes = [each.code for each in scenarios[f"{PAGE}#docker[{model}]"].steps]
        # The chat template is a file, which the guide leaves to a cluster's reader.
        is_setting = re.compile(r"^FLAGS\+?=\((?!--chat-template)", re.MULTILINE).search
        settings = "".join(f"{code}\n" for code in codes if is_setting(code))
        command = 'env "${ENV[@]}" vllm serve "$MODEL" "${FLAGS[@]}"'
        assert command in step(scenarios, "docker", "PORTS=()", model)
        wanted = succeed(settings + command, tmp_path, env).splitlines()
        deployment = next(yaml.safe_load_all(step(scenarios, "kubernetes", "kind: Dep", model)))
        (script,) = deployment["spec"]["template"]["spec"]["containers"][0]["args"]
        in_pod = succeed(script, tmp_path, env).splitlines()
        in_job = succeed(step(scenarios, "slurm", "#SBATCH", model), tmp_path, env).splitlines()
        assert in_pod[:-2] == wanted, model
        assert in_job[1:-2] == wanted, model
