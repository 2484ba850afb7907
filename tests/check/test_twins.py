"""Kinds of fault that people have published. Each is found once, and its mended twin is clean."""

import json

import pytest

from sphinxext.execdocs.check.rules import RULES
from tests.check.cases import page, twins

ASK = "curl localhost:8000/v1/completions -d '{\n"
TWINS = {
    "needs-root": [
        "⟦⇒sudo ⟧sh -c 'echo 0 > /proc/sys/kernel/numa_balancing'",
        "echo always | ⟦⇒sudo ⟧tee /sys/kernel/mm/transparent_hugepage/enabled",
        "⟦⇒sudo ⟧sysctl -w vm.swappiness=1",
        "⟦ls⇒sudo -i⟧\n☞echo 1 >>/proc/sys/vm/a\necho 1 > /proc/sys/vm/b",
        "⟦ls⇒docker run -it --privileged acme/app:1 bash⟧\n☞echo 1 > /proc/sys/vm/a",
    ],
    "missing-continuation": [
        "FAST=1 THREADS=2⟦⇒ \\⟧\n☞python3 train.py",
        "docker run --security-opt⟦⇒ \\⟧\n☞label=disable acme/app:1",
        "docker run --rm -v /a:/a⟦⇒ \\⟧\n☞trainer:2 bash",
        "tool \\⟦\\⇒⟧\n☞  --a 'x' \\⟦\\⇒⟧\n  b \\⟦\\⇒⟧\n  --c 3",
    ],
    "broken-continuation": [
        "tool \\⟦ ⇒⟧\n  --a 1 \\⟦ ⇒⟧\n  --b 2",
        "@console\n$ tool \\⟦ ⇒⟧\n  --a 1 \\⟦ ⇒⟧\n  --b 2\nDone",
        "docker run --rm \\⟦ ⇒⟧\n  -v /a:/a \\⟦  ⇒⟧\n  acme/app:1",
    ],
    "spaced-assignment": ["A=(a)\nA⟦ += ⇒+=⟧( b )", "A=⟦ ⇒⟧(a b)"],
    "prompt": [
        "⟦» ⇒⟧docker run --rm \\\n  acme/app:1",
        "@console\n$ tool \\\n⟦$⇒>⟧ --text 'a\n⟦$⇒>⟧ b'",
    ],
    "invisible-character": ["tool \\\n⟦\u00a0⇒ ⟧ --a 1 \\\n⟦\u00a0⇒ ⟧ --b 2"],
    "unicode-dash": ["docker run ⟦–⇒--⟧rm acme/app:1", "pip install ⟦—⇒--⟧upgrade acme"],
    "python-syntax": [
        "@pycon\n>>> run(\n...     size=1⟦⇒,⟧\n...     name=name,\n... )",
        "@python\n# Try it\n>>> run(\n...     size=1⟦⇒,⟧\n...     name=name,\n... )",
        "@python\nrun(\n    first=0,\n    ...\n    size=1⟦⇒,⟧\n    name=name,\n    ...\n)",
        "@python\nbox=Box(size=1⟦⇒,⟧ name=name)",
        "@python\nfor box in boxes:\n# Fill it\n⟦⇒    ⟧fill(box)",
        "@python\ndef size(box)⟦⇒:⟧\n    return 1",
    ],
    "json-syntax": [
        """curl localhost -d '{"a": 1⟦,⇒⟧}'""",
        """tool --config '{"a": true⟦⇒,⟧ "b": 2}'""",
        """tool --config ⟦"⇒'⟧{"a": 1}⟦"⇒'⟧""",
        """M=a\ncurl localhost -d '{"model": "⟦$M_⇒'$M'⟧"}'""",
    ],
    "wrong-assignment": ["export ⟦$⇒⟧LEVEL=3", "export PATH=⟦⇒$⟧PATH:/opt/acme/bin"],
    "unset-variable": ["MODEL_PATH=/a\ntool $⟦MODLE⇒MODEL⟧_PATH"],
    "misspelt-word": [
        "acme get org/granite-7b§acme run org/granite-7b§acme rm org/⟦grantie⇒granite⟧-7b",
        "export ⟦LD_LIBARY_PATH⇒LD_LIBRARY_PATH⟧=/opt/lib",
        "ACME_THREADS=1 tool§ACME_THREADS=2 tool§⟦ACME_TRHEADS⇒ACME_THREADS⟧=4 tool",
    ],
    "unknown-program": [
        "sudo ⟦atp⇒apt⟧-get install cmake",
        "cd⟦⇒ ⟧.build/x",
        "⟦pyhton3⇒python3⟧ train.py",
        "⟦D⇒d⟧ocker pull acme/app:1",
        "cd⟦⇒ ⟧..",
        "⟦gti⇒git⟧ pull",
        "⟦doker⇒docker⟧ ps",
        "pip⟦⇒ ⟧install acme",
    ],
    "wrong-invocation": [
        "cat setup.sh | bash ⟦⇒-s -- ⟧-r",
        "curl -fsSL https://example.org/get | sudo sh ⟦⇒-s -- ⟧--prefix /opt",
        "⟦sudo ⇒⟧cd /opt",
        "sudo apt-get update && ⟦⇒sudo ⟧apt-get install cmake",
        "⟦python3⇒bash⟧ train.sh",
        "⟦bash⇒python3⟧ train.py",
        "python3 ⟦⇒-m ⟧acme.tools.convert",
        "python3 ⟦-m ⇒⟧tools/convert.py",
        "cd build⟦ ⇒\n⟧make",
    ],
    "not-sourced": ["⟦⇒. ⟧./env.sh", "⟦bash⇒source⟧ set_env.sh", "⟦⇒. ⟧.venv/bin/activate"],
    "no-pip": [
        "uv venv\n. .venv/bin/activate\n⟦⇒uv ⟧pip install beta",
        "uv venv\n. .venv/bin/activate\n⟦⇒uv pip install pip && ⟧pip install beta",
        "uv venv⟦⇒ --seed⟧§source .venv/bin/activate§☞python -m pip install beta",
    ],
    "not-activated": [
        "conda env create -f shed.yml\n⟦⇒conda activate shed\n⟧pip install .",
        "python3 -m venv env\n⟦⇒env/bin/⟧pip install acme",
    ],
    "unknown-subcommand": [
        "vllm ⟦sevre⇒serve⟧ org/small",
        "vllm bench ⟦througput⇒throughput⟧ --model org/small",
        "accelerate ⟦lanch⇒launch⟧ train.py",
        "git ⟦clnoe⇒clone⟧ https://example.org/a.git",
        "docker compose -f stack.yaml ⟦web up -d⇒up -d web⟧",
    ],
    "missing-subcommand": [
        "vllm ⟦⇒serve ⟧org/small",
        "sudo apt-get ⟦⇒install ⟧cmake",
        "sudo dnf ⟦⇒install ⟧gcc",
    ],
    "unknown-option": [
        "vllm serve org/small --tensor-para⟦⇒l⟧lel-size 8",
        "python -m torch.distributed.run --nn⟦do⇒od⟧es 2 train.py",
        "deepspeed --num⟦-⇒_⟧gpus 8 train.py",
        "acme run ⟦--⇒⟧--max-items 4",
        "pip install ⟦⇒-⟧-upgrade alpha",
        "kubectl get secret demo ⟦--jsonpath ⇒-o jsonpath=⟧'{.type}'",
        "rocm-smi ⟦⇒-⟧-showhw",
        "acme run --level=3⟦⇒ ⟧--fast",
        "acme --history 1§acme --history 2§acme --⟦histroy⇒history⟧ 3",
    ],
    "misplaced-option": [
        "torchrun ⟦train.py --standalone⇒--standalone train.py⟧",
        "accelerate launch ⟦a.py --num_processes 2⇒--num_processes 2 a.py⟧",
        "docker run --rm ⟦acme/app:1 --entrypoint echo⇒--entrypoint echo acme/app:1⟧ hello",
        "docker run --rm ⟦acme/app:1 -v /a:/a⇒-v /a:/a acme/app:1⟧",
    ],
    "bad-value": ["docker run acme/app:latest⟦t⇒⟧", "docker build -t acme/⟦App⇒app⟧:1 ."],
    "wrong-argument": [
        "docker run --rm ⟦2.4.0 ⇒⟧example.org/acme/app:2.4.0",
        "docker build -t acme/app:1⟦⇒ .⟧",
        "git clone https://example.org/a.git a⟦ b⇒⟧",
        "pip install ⟦⇒-r ⟧requirements.txt",
        "pip install -e .⟦ ⇒⟧[train]",
        "pip install alpha=⟦⇒=⟧1.0",
        "pip install ⟦⇒git+⟧https://github.com/acme/app.git",
        f"git clone -b ⟦{'1f' * 20}⇒v1⟧ https://example.org/a.git",
    ],
    "wrong-address": [
        "dnf install https://example.org/el/9/acme-1.0.el⟦8⇒9⟧.rpm",
        "wget https://github.com/acme/app/⟦blob⇒raw⟧/main/a.json",
        "curl https⟦⇒:⟧//example.org",
    ],
    "overwritten-file": [
        'for v in 1 2; do echo "source $v" | tee ⟦⇒-a ⟧sources.txt; done',
        "echo a > list.txt\necho b >⟦⇒>⟧ list.txt",
    ],
    "command-in-file": [
        "sudo tee /etc/acme.conf <<EOF\nlevel 3\n"
        "⟦⇒EOF\n⟧echo 'Pin: 500' | sudo tee /etc/acme.pin⟦\nEOF⇒⟧",
    ],
    "missing-path": [
        "git clone https://example.org/acme/engine.git\ncd engine⟦s⇒⟧",
        "git clone https://example.org/acme/engine.git§cd ⟦⇒engine/⟧examples",
        "git clone https://example.org/acme/engine.git\n⟦⇒cd engine\n⟧pip install -e .",
        "git clone https://example.org/acme/engine.git src\ncd ⟦engine⇒src⟧",
    ],
    "name-mismatch": [
        "wget https://example.org/acme-1.2.tar.gz\ntar xf acme-1.⟦1⇒2⟧.tar.gz",
        "python3 -m venv .venv\nsource ⟦env⇒.venv⟧/bin/activate",
        "docker run -d --name acme-box acme/app:1§ls§docker exec acme⟦_⇒-⟧box ls",
    ],
    "request-mismatch": [
        f'acme serve org/small§{ASK}"model": "org/⟦large⇒small⟧"}}\'',
        f'acme serve org/small --served-model-name tiny &\n{ASK}"model": "⟦org/small⇒tiny⟧"}}\'',
        f'python3 -m acme.api_server --model small§{ASK}"model": "⟦large⇒small⟧"}}\'',
        "acme serve org/small§acme bench serve --model org/⟦large⇒small⟧",
        'acme serve org/small§@python\nai = OpenAI(base_url="http://localhost:8000/v1")\n'
        'ai.completions.create(model="org/⟦large⇒small⟧")',
        "acme serve org/small --port 8080§curl localhost:⟦8000⇒8080⟧/v1/models",
    ],
    "tag-mismatch": [
        "docker pull acme/trainer:2.0\ndocker run acme/trainer⟦-internal:0412⇒:2.0⟧",
        "docker build -t trainer:dev .§docker run trainer⟦⇒:dev⟧",
        "docker pull acme/app:1.0§docker run acme/app:1.0-⟦rc1⇒arm64⟧",
    ],
}
STRICT = {name for name, rule in RULES.items() if rule.is_strict}
# The twins that only `--strict` tells apart, under rules that otherwise need no flag.
MAY_BE_MEANT = {
    "spaced-assignment": TWINS["spaced-assignment"],
    "unknown-option": [case for case in TWINS["unknown-option"] if "§" in case],
    "bad-value": [case for case in TWINS["bad-value"] if "latest" in case],
    "wrong-address": [case for case in TWINS["wrong-address"] if ".rpm" in case],
    "missing-path": [case for case in TWINS["missing-path"] if "§" in case],
    "not-sourced": [case for case in TWINS["not-sourced"] if ".sh" in case],
}
# What looks like a fault, and the prose that leads up to it.
SOUND = [
    ("", "@python\n@property\ndef size() -> int"),
    ("", "@python\nclass Basket(object)"),
    ("", "@python\nasync def fill(basket,\n               size=1)\ndef empty()"),
    ("", "@python\nacme.fill(basket: Basket, *, size: int = 1) -> None"),
    ("The server then logs:", "(Worker pid=42) INFO 01-02 [pool.py:12] Ready"),
    ("", "(Worker pid=42) INFO 01-02 [pool.py:12] Ready"),
    ("", "me@box:~$ acme about\nName:    Acme"),
    ("", "$ cat /proc/x\n0"),
    ("", "@bash\nGet-ChildItem | ForEach-Object { $_.Name }"),
    ("", "service:\n  ports:\n    - 80\n  name: it's (mine)"),
    ("", '@python\n[tool.acme]\nline-length = 100\nnames = [\n  "a",\n]'),
    ("Replace the values in angle brackets.", "linktest -d <card 0>"),
    ("Replace the values in angle brackets.", "linktest -d <card 1> -e <card 2>"),
    ("", "docker pull acme/app:1.0§docker run acme/app:1.0-arm64"),
    ("", "acme status\n# Expected output:\nREADY"),
    ("", "tool --size $size --depth $depth"),
    ("", "export A=1\n# For speed:\n--fast\n# For size:\n--small"),
    ("", "usage: tool [-h] {a,b}\n\n  -h  it's the help"),
    ("", "kubectl apply -f - <<EOF\nkind: Pod\nEOF\nls | xargs pip install -r"),
    ("", "tool --model-uid ${model_uid}"),
    ("Push it:", 'tool --repo "YOUR_REPO"'),
    ("", "tool --token abc_…"),
    ("", "(GPU) tool --fast\n(CPU) tool"),
    ("", "example.org/acme/app:1\nexample.org/acme/base:2"),
    ("", "python\n>>> print(1)"),
    ("", "@python\nloss = a + b\n     = (c + d) / 2"),
    ("", "@python\nsize(box) = a + b\nprint(1)"),
    ("", "@python\nclass A:\n    def a(self):\n        # Yours\n\n    def b(self):\n        b()"),
    ("", "@python\ndef size(box: Box) -> int:\n\n# The other one\ndef fill(box):"),
    ("", "@python\nrun(\n    size=1,\n    xxx,\n)"),
    ("", "@python\nNet(\n  (a): Linear(in_features=1)\n)"),
    ("", "Net(\n  (a): Linear(in_features=1)\n)"),
    ("", "origin\tgit@example.org:a/b.git (fetch)\norigin\tgit@example.org:a/b.git (push)"),
    ("", "» ls§» docker run --rm \\\n  acme/app:1"),
    ("", "export MODE=<none | single | mixed>"),
    ("", "docker run -v /run/docker.sock:/var/run/docker.sock docker run acme/app:1"),
    ("", "ARGS=(\n  # it’s the first，and last\n  --fast\n)"),
    ("", '@python\nprint(f"{{{a}}} {{b: {c}}}")'),
    ("", "tool \\\n  --fast \\\n  ... (more options)"),
    ("", "make test\n...\nAll tests passed"),
    ("", "ckpt/\n|-- a.txt\n`-- b/"),
    ("", "sort <in | uniq> out"),
    ("", "torchrun --nproc_per_node 8 train.py --nnodes 2 --master_addr a"),
    ("", "vllm serve org/a --no-enable-prefix-caching --max_model_len 8 -O3 -tp 2 --a-new-one"),
    ("", "@python\nmodel.name=org/big-3B"),
    ("", """@python\nprint(f"{a}: {{{', '.join(f'{k}' for k in b)}}}")"""),
    ("", "uv venv\n. .venv/bin/activate\nuv pip install a§cd b\npip install ."),
    ("", "conda create -n a python\nconda activate a\npip install acme"),
    ("", "TransferBench a2a | tee a2a.log"),
    ("", "gmake all; dockerd --debug; ipython a.py; kubectx dev; cython a.pyx"),
    ("", "docker run acme/app:1 --model org/a -p 8 -v; docker run crane copy a/b:1 c/d:1"),
    ("", "curl https://example.org/get | sudo -E bash -\ncurl https://example.org/a | sh -s -- -y"),
    ("", "bash setup_env.sh; ./env.sh python3 a.py"),
    ("", "for v in 1 2; do echo $v > a.txt; tool; echo $v | sudo tee /sys/a; done"),
    ("", "cat > a.sh <<EOF\necho 1 | sudo tee /etc/a\nEOF"),
    ("", """tool --config "{'a': True,}" --b '{"a": True}'; jq -c '{"a": .b}'"""),
    ("", "acme --tp-size 1§acme --tp-size 2§acme --dp-size 2"),
    ("", "mkdir build\ngit clone https://example.org/acme/engine.git\ncd build"),
    ("", f'acme serve org/a --lora-modules sql=/a§{ASK}"model": "sql"}}\''),
]


@pytest.mark.parametrize(
    ("rule", "case"), [(rule, case) for rule, cases in TWINS.items() for case in cases]
)
def test_a_fault_is_found_once_and_its_twin_is_clean(check, rule, case):
    (broken, line), (mended, _) = (page(each, "md") for each in twins(case))
    strict = rule in STRICT or case in MAY_BE_MEANT.get(rule, ())
    assert check(broken, strict=strict) == [(rule, line)]
    assert check(mended, strict=strict) == []
    if strict:
        assert check(broken) == []


@pytest.mark.parametrize(
    ("rule", "case"),
    [
        ("missing-continuation", "acme list --all\n    red\n    white"),
        ("missing-continuation", "acme url --all\nhttps://example.org/a"),
        ("missing-option-value", "acme show --model --verbose"),
        ("missing-path", "git clone https://example.org/acme/engine.git§pip install -e ."),
        ("not-activated", "conda create -n a python§pip install acme"),
        (
            "tag-mismatch",
            "docker pull acme/app:1.2\ndocker run acme/app:1.2\ndocker run acme/app:1.1",
        ),
        ("python-syntax", "@pycon\n>>>run()"),
        ("python-syntax", "@python\nplan.add(1)\n    .add(2)"),
        ("python-syntax", "@python\n@mark(\n    a=1,\n)"),
        ("python-syntax", "@python\ndef size(box):\n # Yours\n\n# Use it\nsize(1)"),
        ("python-syntax", "@python\nsizes = [\n    1,"),
        ("repeated-command", "relay relay --port 1"),
        ("unknown-program", "dicker offer"),
    ],
)
def test_what_cannot_be_proved_needs_strict(check, rule, case):
    text = page(case, "md")[0]
    assert (check(text), {name for name, _ in check(text, strict=True)}) == ([], {rule})


@pytest.mark.parametrize(("prose", "case"), SOUND)
def test_what_only_looks_wrong_is_not_reported(check, prose, case):
    assert check(page(case, "md")[0].replace("====\n", f"====\n\n{prose}\n")) == []


@pytest.mark.parametrize(
    ("case", "rule"),
    [
        ("docker run docker run -v /run/docker.sock:/a acme/app:1", "repeated-command"),
        ("@console\n$ tool \\\n$ --fast\ndone\n$ pip install –upgrade acme", "unicode-dash"),
    ],
)
def test_what_is_excused_hides_no_other_fault(check, case, rule):
    assert rule in dict(check(page(case, "md")[0]))


def test_pip_that_is_aimed_at_an_environment_needs_no_activation(check):
    assert check(page("python3 -m venv env\npip --python env install alpha", "md")[0]) == []


def test_a_chart_below_a_command_is_one_finding(check):
    text = page("acme top\n job=0 cpu ▁▂▂ 33%\n       gpu=0 ▁▄▆ 93%", "md")[0]
    assert [rule for rule, _ in check(text, strict=True)] == ["output-in-commands"]


def test_a_command_is_not_taken_for_output_because_of_the_sentence_above(check):
    assert check("To see the results:\n\n```sh\nacme show “a”\n```\n") == [("curly-quote", 4)]


@pytest.mark.parametrize("rule", [name for name, rule in RULES.items() if rule.example])
def test_the_example_of_each_rule_breaks_that_rule_alone(check, rule):
    text = page(RULES[rule].example, "md")[0]
    assert [name for name, _ in check(text, strict=True)] == [rule]
    assert check(text) == ([] if rule in STRICT else check(text, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "Run:\n\n```\npip install ⟦⇒-⟧-upgrade alpha\n```\n",
        "Run:\n\n    pip install ⟦⇒-⟧-upgrade alpha\n",
        "```console\npip install ⟦⇒-⟧-upgrade alpha\n```\n",
        "```python\npip install ⟦⇒-⟧-upgrade alpha\n```\n",
        "```zsh\npip install ⟦⇒-⟧-upgrade alpha\n```\n",
    ],
)
def test_commands_are_read_wherever_they_stand(check, text):
    broken, mended = twins(text)
    line = broken.partition("☞")[0].count("\n") + 1
    assert check(broken.replace("☞", "")) == [("unknown-option", line)]
    assert check(mended) == []


@pytest.mark.parametrize("cell", ["!pip install {}", "%%bash\npip install {}"])
def test_a_finding_in_a_notebook_names_its_cell(project, cell):
    for packages, status in [("alpha, beta", 1), ("alpha beta", 0)]:
        sources = ["import os", cell.format(packages)]
        cells = [{"cell_type": "code", "source": each.splitlines(True)} for each in sources]
        project.write("a.ipynb", json.dumps({"cells": cells, "nbformat": 4}, indent=1))
        result = project.execdocs("check", "--no-conf", "docs/a.ipynb")
        assert (result.returncode, result.stdout.count("package-commas: cell 2: ")) == (status,) * 2
