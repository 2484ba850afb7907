import os
import sys

import pytest

from sphinxext.execdocs.cli import main
from sphinxext.execdocs.rehearsal.catalog import read_standins

TOOL = """\
import argparse
parser = argparse.ArgumentParser(prog="acme")
bench = parser.add_subparsers().add_parser("bench", help="measure")
bench.add_argument("model")
bench.add_argument("extra", nargs="*")
bench.add_argument("-d", "--dtype", choices=["fp16", "no", "True", "a: b"])
bench.add_argument("--tags", nargs="+", help="as in\\n--other")
bench.add_argument("--cache", action=argparse.BooleanOptionalAction)
bench.add_argument("--level", nargs="?")
parser.parse_args()
"""
HELP_TEXTS = {
    "click": """\
Usage: acme [OPTIONS] MODEL

Options:
  -n, --count INTEGER  How many.
  --mode [fast|slow]   How. [default: fast]
  --quiet / --no-quiet
  --help               Show this message and exit.
""",
    "cobra": """\
Usage:  acme [flags] MODEL

Flags:
  -n, --count int     How many, unlike
                      --other
      --mode string   How (default "fast")
      --quiet         Say less
""",
    "gnu": """\
Usage: acme [OPTION]... MODEL
  -n,  --count=N    how many
      --mode <mode> How to do it
      --quiet Say less
""",
}


@pytest.fixture
def acme(tmp_path, monkeypatch):
    path = tmp_path / "acme"
    path.write_text(f"#!{sys.executable}\n{TOOL}")
    path.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)
    return path


@pytest.fixture
def draft(tmp_path, capsys):
    def run(*words):
        assert main(["standin", "draft", *words]) == 0
        (tmp_path / "acme.yaml").write_text(capsys.readouterr().out)
        return read_standins(tmp_path / "acme.yaml")[0]

    return run


def by_name(specs):
    return {spec["names"][-1]: spec for spec in specs}


def test_a_draft_of_a_real_argparse_program(acme, draft):
    assert list(draft("acme")["commands"]) == ["bench"]
    standin = draft("acme", "bench")
    bench = standin["commands"]["bench"]
    options, arguments = by_name(bench["options"]), by_name(bench["arguments"])
    assert (standin["style"], standin["source"]) == ("argparse", "`acme bench --help`")
    assert list(options) == ["--help", "--dtype", "--tags", "--cache", "--no-cache", "--level"]
    assert list(options["--dtype"]["choices"]) == ["fp16", "no", "True", "a: b"]
    assert options["--tags"]["many"]
    assert options["--level"]["bare"]
    assert [each["required"] for each in arguments.values()] == [True, False]


@pytest.mark.parametrize("form", HELP_TEXTS)
def test_a_draft_of_a_saved_help_text(tmp_path, draft, form):
    (tmp_path / "help.txt").write_text(HELP_TEXTS[form])
    standin = draft("--from", str(tmp_path / "help.txt"), "acme")
    options = by_name(standin["options"])
    assert options.keys() - {"--help", "--no-quiet"} == {"--count", "--mode", "--quiet"}
    assert options["--count"]["names"] == ["-n", "--count"]
    assert options["--count"]["type"] == ("text" if form == "gnu" else "int")
    assert (options["--mode"]["type"], options["--quiet"]["type"]) == ("text", "switch")
    assert list(by_name(standin["arguments"])) == ["model"]


def test_a_fresh_draft_has_not_drifted(acme, draft, capsys):
    draft("acme", "bench")
    assert main(["standin", "diff", "--complete", "."]) == 0
    assert capsys.readouterr().out == "1 compared, 0 drifted\n"


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        ("--tags", "--tag", "acme.yaml:9: drift: `acme bench` has no option `--tags`; did you"),
        ('"fp16", ', "", "acme.yaml:8: drift: `acme bench --dtype` does not accept `fp16`"),
        ('nargs="+"', 'action="store_true"', "`acme bench --tags` takes no value"),
        ('"bench"', '"run"', "acme.yaml:5: drift: `acme` has no subcommand `bench`"),
    ],
)
def test_drift_is_found_at_the_stand_in_s_line(acme, draft, capsys, old, new, finding):
    draft("acme", "bench")
    acme.write_text(acme.read_text().replace(old, new))
    assert main(["standin", "diff", "acme.yaml"]) == 1
    assert finding in capsys.readouterr().out


def test_a_new_option_counts_only_when_asked_for(acme, draft, capsys):
    draft("acme", "bench")
    acme.write_text(acme.read_text().replace('"-d", ', '"-d", "--type", '))
    assert main(["standin", "diff", "."]) == 0
    assert main(["standin", "diff", "--complete", "."]) == 1
    assert "the stand-in lacks `acme bench --type`" in capsys.readouterr().out


def test_the_image_picks_the_stand_in(acme):
    head = "command: acme\nsource: x\n"
    text = f"{head}commands: {{bench: }}\n---\n{head}images: ['a:old*']\ncommands: {{gone: }}\n"
    acme.with_suffix(".yaml").write_text(text)
    assert main(["standin", "diff", "."]) == 0
    assert main(["standin", "diff", "--image", "a:old1", "."]) == 1


def test_a_tool_with_no_options_is_not_run(acme):
    acme.write_text("#!/bin/sh\ntouch ran\n")
    acme.with_suffix(".yaml").write_text("command: acme\nsource: x\n")
    main(["standin", "diff", "."])
    assert not acme.with_name("ran").exists()


def test_what_cannot_be_done_exits_with_2(acme, capsys):
    acme.with_suffix(".yaml").write_text("command: not-installed\nsource: x\n")
    acme.write_text("#!/bin/sh\necho hello\n")
    for words in (["diff", "."], ["draft", "not-installed"], ["draft", "acme"]):
        assert main(["standin", *words]) == 2
    said = capsys.readouterr().err
    assert all(
        each in said for each in ("not compared", "no such program", "acme: no-help: `acme --help`")
    )
