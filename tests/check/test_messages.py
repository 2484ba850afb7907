"""What each finding says, and the sound commands that are nearest to it, in the kiln's README."""

import pytest

from sphinxext.execdocs.check.pages import load_tree
from sphinxext.execdocs.check.static import inspect_pages
from tests.check.cases import page
from tests.check.kiln import CLONE, URL

OTHER = "git clone https://example.org/engine.git\n"
ASK = """§curl localhost:8000/v1/completions -d '{"model": "org/b"}'"""
# Each page has one finding, whose message has this text. `☞` marks its line where that matters.
PROVED = [
    ("find . –name a", "type `-` or `--`"),
    ("ls –l", "part of a word; type `-`$"),
    ("tool it’s", "type `'`"),
    ("tool a\u200db", "delete it"),
    ("tool é\u200db", "delete it"),
    ("tool é\u200bé", "delete it"),
    ("echo a\u00a01", "type a plain space"),
    ("echo 1\u00a0a", "type a plain space"),
    ("if true; then", "the block ends inside a command"),
    ("echo 'a", "the closing `'` is missing"),
    ("ls; fi", "token `fi`; quote it"),
    ("@console\n$ ls; fi\na", "token `fi`"),
    ("sudo echo 1 >> /etc/a", "use `| sudo tee -a /etc/a`"),
    ("sudo echo 1 | tee /etc/a", "`tee` writes the file"),
    ("sudo dnf zlib-devel", "write `dnf install zlib-devel`"),
    ("docker run --name = box acme/app:1", "write `--name=VALUE`"),
    ("export A = 1\npip install –U a  # execdocs-ignore: spaced-assignment", "U+2013"),
    ("LEVEL= high\nmake", "write `LEVEL=VALUE`"),
    ("wget https://github.com/a/b/blob/main/c", "write `/raw/` for"),
    ("wget https://huggingface.co/a/b/blob/main/c", "write `/resolve/` for"),
    ("wget https://github.com/a/b/tree/main/c", "clone the repository itself"),
    ("git clone https://github.com/a/b/blob/main/c", "clone the repository itself"),
    ("tool --config https://github.com/a/b/blob/main/c", "is a web page"),
    ("pip install -e . [gpu]", "write `.[gpu]`"),
    ("python -m a.py", "drop `-m`"),
    ("pyhton a.py", "did you mean `python`"),
    ("Sudo make", "did you mean `sudo`"),
    ("Python a.py", "did you mean `python`"),
    ("uv sync --extra lint", "write `--group lint`"),
    ("uv sync --extra gpu-bitz", "did you mean `gpu-bits`"),
    ("pip -r a.txt", "-r is an option of `install`"),
    ("docker run acme/app:1 --entrypoint a", "belongs before `acme/app:1`"),
    ("kiln fire --slow=true", "--slow takes no value"),
    ("kiln fire --h 1", "ambiguous option"),
    ("python -m kiln.timing -n 1 > log", "--clay is required"),
    ("python -m kiln.timing -n 1 # ...", "--clay is required"),
    ("glaze dip-once mug cup -c red", "unexpected argument: cup"),
    ("python -m venv --without-pip env\n. env/bin/activate\npip install a", "puts no pip"),
    ("@python\nimport kiln\nkiln.ovens.Oven(fuel=1)", "requires `heat`"),
    ("@python\n@mark\ndef f():\n    g(a=1 b=2)", "forgot a comma"),
    ("@python\n# Try\nif a:\n    pass\nf(a=1 b=2)", "forgot a comma"),
    (CLONE + "cp nope.txt a", "no `nope.txt`"),
    (CLONE + "cat nope.txt\ncat nope.txt", "no `nope.txt`"),
    (CLONE + "mkdir a\ncat nope.txt", "no `nope.txt`"),
    (CLONE + "ls nope.txt\ncat nope.txt", "no `nope.txt`"),
    (CLONE + "pip install a\ncat nope.txt", "no `nope.txt`"),
    (CLONE + "docker build -t a .\ncat nope.txt", "no `nope.txt`"),
    (CLONE + "docker build -t a nope", "no `nope`"),
    (CLONE + "docker build -f nope -t a .", "no `nope`"),
    (CLONE + "pip install -e nope", "no `nope`"),
    (CLONE + "cat nope.txt || exit 1", "no `nope.txt`"),
    (CLONE + "ls && cat nope.txt", "no `nope.txt`"),
    (CLONE + "git checkout main\ncat nope.txt", "no `nope.txt`"),
    (CLONE + "git checkout main§@python\nfrom kiln import Ovn", "`Ovn` is not in `kiln`"),
    (CLONE + "git checkout HEAD~1\ncat bake.py", "no `bake.py`"),
    (f"git clone {URL}§bash scripts/setpu.sh", "did you mean `scripts/setup.sh`"),
    (f"git clone {URL}§cd scripts/nope/a", "nothing has made `scripts`"),
    ("tool --in scripts/setpu.sh", "did you mean `scripts/setup.sh`"),
    ("cd ..\n" + OTHER + "cd engines", "nothing has made `engines`"),
    ("pytest -x tests/cold_test.py", "no `tests/cold_test.py`"),
    ("pytest --co -q tests/cold_test.py", "no `tests/cold_test.py`"),
    ("python -m kiln.timing > log -n 1\npython -m kiln.timing", "--clay is required"),
    ("docker run acme/app:1 -v /a:/a", "-v is passed on"),
    ("python glaze/dip.py\ncd kiln/glaze\npython dpi_.py", "no `kiln/glaze/dpi_.py`"),
]
STRICT = [
    ("@python\nimport a\n☞>>> a.b()", "use a `pycon` block"),
    ("@pycon\n>>> a\n1\n☞>>>b", "put a space after each prompt"),
    ("> git status", "the prompt `>`"),
    ("tool $A\ntool $A", "`$A` is never set; set it first"),
    ("MODEL=a\ntool $MODLE", "did you mean `MODEL`"),
    ("A=1\ndocker run -it acme/app:1§echo $A", "add `-e A`"),
    ("for n in 1 2; do echo $a; done", "`$a` is never set"),
    ('curl localhost\n☞{\n  "ok": 1\n}', "`{` is not a command"),
    ("which a\n☞/bin/a", "is not a command"),
    ("echo a > b\n☞echo b > b\nls", "each write replaces"),
    ("docker pull acme/app:1\ndocker run -t acme/app:2", "`acme/app:1` was pulled"),
    ("docker run acme/app:1 --model org/a" + ASK, "the server has `org/a`"),
    ("acme --served-model-name org/a" + ASK, "the server has `org/a`"),
    ("tool a (b)", "token `(`"),
    ("@console\n$ echo 'a\nb", "is missing"),
    ("if a:\n  tool –x  # execdocs-ignore: shell-syntax", "U+2013"),
    ("the tool prints this text\nls –l", "U+2013"),
    ("tool\n   other", "is cut off"),
    ("pyhton serve", "did you mean `python`"),
    ("pip install transfromers", "typo for `transformers`"),
    ("conda create -n acme\nconda activate b", "not `b`"),
]
SOUND = [
    "echo a–b a\u00a0b",
    "tool ａ é",
    "sudo dnf gcc-plugin --help; brew gcc; pip rocm",
    "git clone https://example.org/a.git $(pwd) b",
    "python -m venv a\nuv pip install b",
    "docker create --name a b\npip install c",
    "A=1\ndocker run -it acme/app:1§docker run acme/app:1 $A",
    "A=1\ndocker run -itd acme/app:1§echo $A",
    "@python\nprint('\\d')",
    "@python\nprint(f'{{ a }}')",
    CLONE + "cat a[12].txt; pip install nope .; python -m",
    "tool a # b \\\nls",
    "tool \\\n  export a=1 \\\n  set A=1 export B=1",
    "tool --a '{\"a\": <b>}'; curl a -d '{\"a\": 1, ...}'",
    "sudo dnf copr enable a; sudo dnf install gcc",
    "LEVEL= make",
    "git remote add a https://github.com/a/b/blob/main/c; hg clone https://github.com/a/b/tree/c",
    "git clone -b abc123 https://example.org/a.git; git clone https://example.org/b.git $A_B c"
    "  # execdocs-ignore: unset-variable",
    "conda install alpha=1.0",
    "sudo apt-get update && apt-cache policy a; sudo apt-get update && apt list",
    "curl a | tool --fast; bash --fast",
    "python -m venv a\nPATH=a/bin:$PATH\npip install b",
    "pip install pip; tool tool a",
    "A=1\nA --fast  # execdocs-ignore: output-in-commands",
    "which a\n/bin/b; tool --version\nls 1 a.b",
    "make\n other",
    "if a; then\n  tool\n     other\nfi",
    "make\n    ls",
    "tool;\n   other",
    "for n in 1 2; do echo $a; a=1; done",
    "export $(cat a)\necho $B",
    "docker run -it --env-file a acme/app:1§echo $B",
    "(( a = 1 ))\n{ b=1; }\necho $b",
    "docker pull acme/app:1\ndocker tag acme/app:1 acme/app:2\ndocker run acme/app:2",
    "docker pull acme/app:1\ndocker run acme/app@sha256:ab",
    "docker pull acme/app:1\ndocker run acme/other:1",
    "acme serve org/a --served-model-name NAME" + ASK,
    "acme serve org/a --served-model-name a-name" + ASK,
    "acme serve org/a &\nacme serve &" + ASK,
    "echo transfromers; export PYTHONPAHT=a; echo $PYTHONPAHT",
    "tool transformers transfromers",
    "tool Transformers transformerz",
    "wget https://example.org/a.zip\nunzip other.zip",
    "wget https://example.org/a-1.zip\ntool --to a-2.zip  # execdocs-ignore: name-mismatch"
    "§unzip a-2.zip",
    "uv sync --project a --extra nope",
    "wheel --install-completion",
    "torchrun --no_python pot.py --anything",
    "@python\nimport kiln\nkiln.BigOven(**a)\nkiln.BigOven(*a)",
    "@python\nfrom kiln.glaze import dip\nimport kiln.lazy.a",
    "python kiln/timing.py --clay a; python glaze/dip.py",
    CLONE + "touch nope.txt\ncat nope.txt",
    CLONE + "mkdir out\ncat out/a.txt",
    CLONE + "tool\ncat nope.txt",
    CLONE + "cp -t nope bake.py pot.py",
    CLONE + "cat nope.txt || true",
    CLONE + "cat FILE.txt my_notes.txt a*.txt ../a.txt",
    CLONE + "docker build -t a https://example.org/a.git",
    CLONE + "pip install nope; python -c nope",
    CLONE + "(cd tools)\ncat bake.py",
    CLONE + "git checkout v9§@python\nfrom kiln import Ovn",
    CLONE + "git checkout HEAD~1§@python\nfrom kiln import Ovn",
    "git clone https://example.org/me/kiln§@python\nfrom kiln import Ovn",
    "tool --out scripts/setpu.sh",
    "tool --out=scripts/setpu.sh",
    "echo scripts/setpu.sh",
    "pytest --ignore tests/cold_test.py",
    "git clone --bare https://example.org/engine.git\ncd engine.git",
]


@pytest.fixture
def said(kiln):
    """The line and message of each finding. A `$` marks the message's end."""

    def run(case, strict):
        (kiln / "README.md").write_text(page(case, "md")[0])
        found = inspect_pages(load_tree([kiln / "README.md"], strict=strict), (), False).findings
        return [(each.line, f"{each.message}$") for each in found]

    return run


@pytest.mark.parametrize(("case", "text"), PROVED + STRICT)
def test_the_one_finding_says_what_is_wrong(said, case, text):
    strict = (case, text) in STRICT
    [(line, message)] = said(case, strict)
    assert text in message
    assert "☞" not in case or line == page(case, "md")[1]
    assert not strict or said(case, False) == []


@pytest.mark.parametrize("case", SOUND)
def test_even_strict_finds_nothing(said, case):
    assert said(case, True) == []
