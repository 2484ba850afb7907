"""Blocks that are broken and blocks that are sound.

A case is a page. `§` separates its blocks, a first line `@NAME` gives a block's language, and
`☞` starts the one line at which the rule must report.
"""

import re

from sphinxext.execdocs.check.pages import load_tree
from sphinxext.execdocs.check.static import check_scenarios

BROKEN = {
    "missing-continuation": [
        "docker run --rm --ipc=host\n☞  --shm-size 8G acme/app:1",
        "tool --a 1 \\\n  --b 2\n☞  --c 3\n  --d 4",
        "tool run\n☞-v",
        "docker run --rm \\\n  --ipc=host\n☞  acme/app:1",
        "docker run --rm --ipc=host\n☞acme/app:1 bash",
        "cmake -S . \\\n    -B build\n☞    ..",
        "pip install alpha\n☞    beta",
        "lspci\n☞  | grep AMD",
        "make\n☞&& make install",
        "python train.py\n☞  trainer.nodes=1",
        "curl -X POST\n☞http://localhost:8000/v1",
        "tool --a 1 \\\\\n☞  --b 2",
        "@console\n$ tool --a 1 \\\n>  --b 2\n☞>  --c 3",
        "@console\n$ tool --a 1 \\\n    --b 2\n☞    --c 3",
    ],
    "broken-continuation": [
        "☞tool --a 1 \\  # the first\n  --b 2",
        "☞tool --a 1 \\\n  # the second\n  --b 2",
        "☞tool --a 1 \\\n\n  --b 2",
        "☞tool --a 1 \\ --b 2",
        "☞tool --a 1\\\n--b 2",
    ],
    "dangling-continuation": [
        "☞tool --a 1 \\",
        "☞tool --a 1 \\\nexport B=1",
        "tool \\\n☞  --a 1 \\\n\nls",
        "@console\n☞$ tool --a 1 \\",
    ],
    "unicode-dash": [
        "☞apt install –-reinstall acme",
        "ls\n☞tool —verbose",
        "tool \\\n☞  −n 1",
        "☞apt‑get update",
        "☞echo –n hello",
        '☞bash -c "tool –-fast"',
        "@console\n$ ls\na\n☞$ ls –l",
    ],
    "curly-quote": [
        "☞tool --out=”/srv/x”",
        "☞export NAME=‘a b’",
        '☞tool --out="/srv/x”',
        "☞echo “done”",
        "☞curl -d '{“model”: 1}' localhost",
    ],
    "invisible-character": [
        "☞tool\u00a0run",
        "☞pip install\u200b acme",
        "tool \\\n☞ \u202f--a 1",
        "☞export\u00a0A=1",
    ],
    "unicode-punctuation": ["☞lspci ｜ grep AMD", "☞docker pull acme/app：1"],
    "shell-syntax": [
        "☞echo 'done",
        'ls\n☞echo "a\nls',
        "☞if true; then\n  ls",
        "ls\n☞fi",
        "☞for a in 1 2; do echo $a",
        "☞echo $(date",
        "☞ls |",
        "☞make &&",
        "☞tool run (the default)",
        "☞cat <<EOF\ntext",
        "☞cat <<EOF\ntext\n  EOF",
        "☞echo ${HOME",
        "☞ls ;; ls",
        "@console\n☞$ echo 'done",
    ],
    "python-syntax": [
        "@python\nimport os\n☞print(os.name",
        "@python\n☞print(“a”)",
        "@python\nfor a in b:\n☞print(a)",
        '@python\n☞print "a"',
        "@pycon\n>>> a = 1\n☞>>> a = = 2",
    ],
    "placeholder": [
        "☞docker run <image> bash",
        "☞export HF_TOKEN=<your token>",
        '☞export HF_TOKEN="<your_token>"',
        "☞export HF_TOKEN=YOUR_TOKEN_HERE",
        "☞tool --model=<org>/m --fast",
        "☞cd <checkout>/build",
        "☞tool --token {your_token}",
        "☞docker pull acme/app:<tag>",
        "@console\n☞$ kill <PID>",
    ],
    "link-markup": [
        "☞git clone <https://example.org/a.git>",
        "☞git clone [a](https://example.org/a.git)",
        "☞wget `a <https://example.org/a>`_",
    ],
    "output-in-commands": [
        "cat /sys/x/enabled\n☞1",
        "☞ValueError: no such model\nexport A=1",
        "pip install acme\n☞Successfully installed acme-1.0",
        "cat /sys/kernel/mm/transparent_hugepage/enabled\n☞always [madvise] never",
        "cat /sys/kernel/mm/transparent_hugepage/enabled\n☞[always] madvise never",
        "sysctl kernel.numa_balancing\n☞kernel.numa_balancing = 0",
        "cat /sys/x/governor\n☞performance",
        "python3 --version\n☞Python 3.11.2",
        "git --version\n☞git version 2.39.5",
        "which python3\n☞/usr/bin/python3",
        "echo hello\n☞hello",
        "ls -l\n☞total 4\n-rw-r--r-- 1 me me 0 Jan 1 a",
        "rocm-smi\n☞===== ROCm =====\nGPU  Temp (edge)\n0    35.0c",
        "./serve.sh\n☞INFO 01-01 it's up (pid 1)\nls",
        'curl localhost\n☞{"ok": true}',
        "tool run\n☞Done.",
        'curl localhost\n☞[\n  {\n    "ok": true\n  }\n]',
        "rocminfo | grep gfx\n☞  Name:   gfx942",
        "uname -r\n☞6.8.0-45-generic",
        "☞error: no such model\nexport A=1",
        "python3 a.py\n☞Traceback (most recent call last):",
    ],
    "prompt": [
        "☞me@box:~$ ls",
        "☞$ ls",
        "☞root@1f2e:/app# ls",
        "☞[me@box ~]$ ls",
        "☞(venv) $ pip list",
        "☞(base) me@box:~/a$ ls",
        "ls\n☞% ls",
    ],
    "spaced-assignment": [
        "☞level = 3",
        "☞LEVEL =3",
        "☞LEVEL= 3",
        "☞export LEVEL = 3",
        "☞export LEVEL= 3",
        '☞name = "a b"',
        "☞HIP_VISIBLE_DEVICES = 0 python3 a.py",
        "☞model = acme/a§echo $model",
        "☞a = 1\nb=2\nc=3",
        "☞tool --level = 3",
    ],
    "unset-variable": [
        "☞./bench.sh -g $gpu_count",
        "☞export API_TOKEN=$put_your_token_here",
        '☞cd "${WORK_DIR}/a"',
        "export MODEL=a§☞echo $MODLE",
        "☞echo $late§late=1",
        "☞N=1 tool $N",
        "N=1 tool§☞echo $N",
        "a=1\nunset a\n☞echo $a",
        "cat <<EOF\n☞$missing\nEOF",
        "source .venv/bin/activate\n☞echo $missing",
        "export A=1\ndocker run -it acme/app:1§☞echo $A",
        "docker run -it acme/app:1§B=1\nexit§☞echo $B",
        "@console\n$ ls\na\n☞$ echo $missing",
    ],
    "export-swallows-command": [
        "☞export FAST=1 bench --iters 10",
        "☞export A=1 B=2 ./run.sh",
        "☞export A=1 make",
        "export A=1 \\\n☞  python3 a.py",
        "☞export CFLAGS=-O2 -g",
    ],
    "repeated-command": [
        "☞docker run docker run acme/app:1",
        "☞pip install pip install acme",
        "☞sudo apt install a sudo apt install a",
        "☞git git clone a",
        "☞tool tool --fast",
        "☞docker run --rm docker run --rm acme/app:1",
        "☞docker pull acme/app:1docker pull acme/app:1",
        "☞python3 python3 a.py",
        "☞vllm serve vllm serve acme/a",
    ],
    "missing-option-value": [
        "☞docker run --name --rm acme/app:1",
        "sudo podman run \\\n☞  -v \\\n  --ipc=host acme/app:1",
        "☞docker run -e -it acme/app:1",
        "☞docker run --entrypoint --rm acme/app:1",
        "☞docker exec -w -it box ls",
        "☞docker build -t --no-cache .",
        "☞git clone -b --depth 1 a",
        "☞python3 -m pip install -r --user",
        "☞tool --model --port 80",
    ],
    "device-path": [
        "☞docker run --device /dev/renderD130 acme/app:1",
        "docker run \\\n☞  --device=/dev/dri/kfd acme/app:1",
        "☞docker run --device /dev/card0:/dev/card0 acme/app:1",
        "☞docker run --device /dev/dri/render128 acme/app:1",
        "☞docker run --device /dev/dri/renderD1 acme/app:1",
        "☞podman run --device dev/kfd acme/app:1",
        "☞docker run --device /dev/kdf acme/app:1",
        "☞ls -l /dev/renderD128",
        "☞docker run --device /dev/kfd,/dev/dri acme/app:1",
    ],
    "package-commas": [
        "☞pip install alpha, beta",
        "☞sudo apt-get install -y alpha,beta",
        "☞python3 -m pip install alpha==1.0, beta",
        "☞conda install alpha , beta",
        "☞uv pip install alpha, beta",
    ],
    "unquoted-version": ["☞pip install alpha>=1.2", "☞pip install beta alpha<2.0"],
    "sudo-redirect": [
        "☞sudo echo 1 > /proc/sys/vm/x",
        "☞sudo echo a >> /etc/hosts",
        "☞cd / && sudo printf 1 >/sys/x/y",
        "☞sudo cat <<EOF > /etc/a.conf\na\nEOF",
        "☞sudo cat > /etc/a.conf <<EOF\na\nEOF",
        "☞sudo echo 1 | tee /proc/sys/vm/x",
        "☞curl a | sudo gpg --dearmor > /usr/share/a.gpg",
    ],
    "tag-mismatch": [
        "docker pull acme/app:1.2§☞docker run acme/app:1.1",
        "docker pull acme/app:1.2§☞docker run -v $HOME/$USER/a:/a acme/app:1.1",
        "docker pull acme/app:1.2\ndocker run --rm \\\n☞  acme/app",
        "podman pull docker.io/acme/app:1.2§☞sudo podman run -it acme/app:1.2.1 bash",
        "IMAGE=acme/app:1.2\ndocker image pull $IMAGE§☞docker run acme/app:1.1",
    ],
}

SOUND = [
    "docker inspect --format '{{.Id}}' x",
    'echo "naïve – text"',
    "echo naïve – it’s text…",
    "ssh host export A=1\nssh host \\\n  export A=1",
    "while true; do\n  sleep 1\n  echo $(date) > alive\ndone",
    "hf repo create acme/a",
    "git switch dev/drm",
    "echo $HOME $PATH $USER $PWD $? $$ $1 $RANDOM",
    "export LD_LIBRARY_PATH=/opt/lib:$LD_LIBRARY_PATH",
    'export PLUGIN_DIRS="${PLUGIN_DIRS}:/opt/a"',
    "echo ${X:-default} ${Y-} ${Z:+a} ${W:=1} $W",
    'if [ -z "$TOKEN" ]; then echo none; fi',
    "a=1§echo $a",
    "export A=1 B=2§echo $A $B",
    "B=2\nexport A=1 B",
    "for n in 1 2; do echo $n; done",
    "while IFS= read -r line; do echo $line; done < a",
    "for ((i = 0; i < 3; i++)); do echo $i; done\n((j = i * 2))\necho $j $((i<j))",
    "list=(\n  --a\n  1\n)\necho ${list[@]} ${#list[@]}",
    "show() {\n  local n=$1\n  echo $n $later\n}\nlater=1",
    ". /etc/os-release\necho $VERSION_CODENAME",
    "source settings.sh\necho $anything",
    "A=1 B=$A tool",
    "export A=/opt/\\\nlib",
    "a=1\nb=x/$a/$a-y\nexport c=$a/$b/z d=$a\\ b\necho $b $c $d $(($a-1))",
    "awk '{print $NF}' a; echo \\$a",
    "cat <<EOF\n--flag\n$ ls\nError: <a> – “b”\nEOF",
    "cat <<'EOF' | tee a; ls\n--flag $unset\n1\nEOF",
    "cat <<A <<B\n--a\nA\n--b\nB",
    "sort <in >out",
    "sort <in>out; sort < in > out; tool <in 2>err; cat <a | sort>b",
    "diff <(a) <(b)",
    "cat <<<text >out",
    "ls  # the “long” form – see <a>\n# it’s a comment \\\nls",
    "@console\n$ cat /sys/x/enabled\n1\nValueError: it's <bad> – “very”\n--flag",
    "@console\n$ tool --help\n  --flag  does a thing",
    "@text\nme@box:~$ ls –l\n1",
    "tool --a 1 \\\n  --b 2 \\\n  3",
    "lspci |\n  grep AMD &&\n  ls",
    "python3 -c '\nimport os\nlevel = 3\nprint(os.name)\n'",
    'curl localhost -d \'{\n  "model": "<s>",\n  "n": 1\n}\'',
    "case $1 in\n  --fast) ls ;;\n  1|2) ls ;;\n  Linux)\n    ls ;;\n  *) ls ;;\nesac",
    "[ a = b ] || [[ a < b && c > d ]]; test a = b",
    "if true; then\n    tool\n    other\nfi",
    "CUDA_VISIBLE_DEVICES= python3 a.py",
    "7z x a.7z\nRscript a.R\nSUSEConnect -p a\n2>err ls",
    "find . -exec ls {} \\; ; cd a\\ b; go test ./...; echo Waiting ...",
    "shopt -s extglob\nls !(a|b)\nexec 3<>file\necho ${HOME/#a/b} $((16#ff))",
    "pip install -U pip 'alpha>=1,<2' beta[a,b] gamma-{a,b} --only-binary a,b >log",
    "docker run --rm --device /dev/kfd --device=/dev/dri --device /dev/dri/renderD136 acme/app:1",
    "docker run --memory-swap -1 --name box acme/app:1 tool --name --rm; ls /dev/dri/renderD*",
    "docker pull acme/app:1\ndocker pull acme/app:2§docker run acme/app:1\ndocker run acme/b:3",
    "docker pull acme/app§docker run docker.io/acme/app:latest",
    "docker pull acme/app:1\ndocker build -t acme/app:mine .§docker run acme/app:mine",
    "export A=1 B=2\ndocker run -it -e A --env C=$B acme/app:1§echo $A $C\nexit§echo $B",
    "docker run -d --name box -e A=1 acme/app:1\ndocker exec -it box bash§echo $A",
    "A=1\ndocker run -it acme/app:1 ls§echo $A",
    "echo 1 | sudo tee /proc/sys/vm/x > /dev/null\nsudo sh -c 'echo 1 > /proc/sys/vm/x'",
    "sudo dmesg > dmesg.log 2>/dev/null; sudo ls > /tmp/a",
    "@python\nimport asyncio\nawait asyncio.sleep(1)\nprint('\\d – “a”')",
    "@pycon\n>>> print(1)\n1",
]


def findings_in(path, strict=False):
    """The rule and line of each finding in a plain page or folder."""
    findings = check_scenarios(load_tree([path], strict=strict), (), shellcheck=False)
    return [(finding.rule, finding.line) for finding in findings]


def page(case, suffix):
    """The case as a page, and the line that `☞` marks."""
    text = "Page\n====\n"
    for block in case.split("§"):
        language = "shell"
        if block.startswith("@"):
            language, _, block = block[1:].partition("\n")
        if suffix == "md":
            text += f"\n```{language}\n{block}\n```\n"
        else:
            text += f"\n.. code-block:: {language}\n\n   " + block.replace("\n", "\n   ") + "\n"
    return text.replace("☞", ""), text.partition("☞")[0].count("\n") + 1


def twins(case):
    """The broken and the mended form of a case, in which `⟦a⇒b⟧` is `a` and then `b`.

    Unless the case has a `☞`, the finding is at its first difference.
    """
    marked = case if "☞" in case else case.replace("⟦", "☞⟦", 1)
    difference = re.compile("⟦(.*?)⇒(.*?)⟧", re.DOTALL)
    return difference.sub(r"\1", marked), difference.sub(r"\2", case)
