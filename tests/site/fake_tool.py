"""In place of each tool that needs a GPU, the network or root. The first argument is its name.

Each leaves files where the real one does, as whoever runs it, since that is what the test is about.
"""

import io
import json
import os
import re
import sys
import tarfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

HERE = Path(__file__).parent
TOOL, *WORDS = sys.argv[1:]
HF_HOME = Path(os.environ.get("HF_HOME", Path.home() / ".cache/huggingface"))


def option(name, default=None):
    return WORDS[WORDS.index(name) + 1] if name in WORDS else default


def append(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.write(text)


def download(repo):
    folder = "models--" + repo.replace("/", "--")
    for name in (f"hub/.locks/{folder}/{TOOL}.lock", f"hub/{folder}/blobs/{TOOL}", "xet/log"):
        append(HF_HOME / name)


def load(repo):
    """Notes in the cache each time that it has to compile as root, which is in a container."""
    download(repo)
    compiled = Path.home() / f".cache/{TOOL}/compiled"
    if not compiled.exists() and os.getuid() == 0:
        append(HF_HOME / "compilations", f"{TOOL}\n")
    append(compiled)


def serve(repo):
    class Handler(BaseHTTPRequestHandler):
        def reply(self, body):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(body, separators=(",", ":")).encode())

        def do_GET(self):
            models = {"data": [{"id": repo, "max_model_len": 8192}]}
            self.reply({"status": "ok"} if self.path == "/health" else models)

        def do_POST(self):
            request = self.rfile.read(int(self.headers["Content-Length"])).decode()
            content = " ".join(["Paris", *re.findall(r"code is \d+", request)])
            message = {"content": content, "reasoning": "Hm.", "tool_calls": [{}]}
            choice = {"message": message, "finish_reason": "stop"}
            self.reply({"choices": [choice], "usage": {"prompt_tokens": len(request.split())}})

    load(repo)
    server = HTTPServer(("127.0.0.1", 8000), Handler)
    print("Uvicorn running", flush=True)
    server.serve_forever()


def bench():
    load(option("--model")) if WORDS[1] == "latency" else download(option("--model"))
    if "--save-result" in WORDS:
        report = json.loads((HERE / "reports/users_8.json").read_text())
        report.update(label=option("--label"), max_concurrency=int(option("--max-concurrency")))
        report.update(pair.split("=") for pair in WORDS if pair.startswith("gpus="))
        path = Path(option("--result-dir"), option("--result-filename"))
        append(path)
        path.write_text(json.dumps(report))


def lm_eval():
    report = json.loads((HERE / "reports/lm_eval.json").read_text())
    report["n-samples"]["gsm8k_chat"]["effective"] = 1319
    report["results"]["gsm8k_chat"]["exact_match,last"] = 1
    append(HF_HOME / "datasets/gsm8k.lock")
    append(Path(option("--output_path")).with_name("run_1.json"), json.dumps(report))


def make_environment(name):
    """Like uv, it does not replace one."""
    Path(name).mkdir()
    append(Path(name, "bin/activate"), f"VIRTUAL_ENV={name}\n")


def fetch():
    url = next(word for word in WORDS if word.startswith("https://"))
    if url.endswith(".partcount"):
        print(1)
    elif url.endswith(".tar.gz"):
        with tarfile.open(Path(url).name, "w:gz") as archive:
            program = (HERE / "vllm-server").read_bytes()
            entry = tarfile.TarInfo("bin/vllm-server")
            entry.size, entry.mode = len(program), 0o755
            archive.addfile(entry, io.BytesIO(program))
    else:
        append(Path(option("-o")))


match [TOOL, *WORDS]:
    case ["hf", "download", repo, *_]:
        download(repo)
    case ["vllm" | "transformers", "serve", repo, *_]:
        serve(repo)
    case ["sglang", *_]:
        serve(option("--model-path"))
    case ["vllm-server", *_]:
        serve(option("--model"))
    case ["tgi", *_]:
        HF_HOME = Path("/data")
        serve(option("--model-id"))
    case ["vllm", "bench", *_]:
        bench()
    case ["lm_eval", *_]:
        lm_eval()
    case ["uv", "venv", *_, name] | ["venv", name]:
        make_environment(name)
    case ["uv", "pip", *_] | ["pip", *_] | ["sudo", "apt-get", *_]:
        pass
    case ["fetch", *_]:
        fetch()
    case _:
        sys.exit(f"no fake for {sys.argv[1:]}")
