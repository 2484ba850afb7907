"""The packaged grammars: what they call surely wrong, and that they agree with real tools."""

import re
import shlex
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sphinxext.execdocs.rehearsal.helptext import ask_for_help, parse_help
from sphinxext.execdocs.syntax.docker import read_engine_line
from sphinxext.execdocs.syntax.grammar import grammar_of, launchers, programs, read_command_line
from sphinxext.execdocs.syntax.paths import glob_word
from sphinxext.execdocs.typos import typo_of


def read(line):
    words = shlex.split(line)
    return read_command_line(words, {n for n, word in enumerate(words) if "$" in word})


@pytest.mark.parametrize(
    ("broken", "word", "mended"),
    [
        ("apt-get cmake", "cmake", "apt-get install cmake"),
        ("apt-get -y", "-y", "apt-get -qq -y update"),
        ("pip -r a.txt", "-r", "python3 -m pip install -r a.txt"),
        ("pip install -upgrade a", "-upgrade", "pip3 install --upgrade a"),
        ("pip install --index-url a", "a", "pip install --index-url https://a.org a"),
        ("git clnoe a", "clnoe", "git clone --recurse a"),
        ("git clone --depth 0 a", "0", "git clone --depth 1 a"),
        ("kubectl get pod a --jsonpath x", "--jsonpath", "kubectl -n b get pod a -o jsonpath=x"),
        ("kubectl get pod -o yml", "yml", "kubectl -o yaml get pod"),
        ("helm instal a b", "instal", "helm install a b --version 1.2"),
        ("docker --rm run a", "--rm", "docker -D container run --rm a"),
        ("docker run --name --rm a", "--name", "docker run --name b --rm a"),
        ("docker run --shm_size 1g a", "--shm_size", "docker run --shm-size=1g a"),
        ("docker run -name b a", "-name", "docker run -itd --net=host a"),
        ("docker run -label x a", "-label", "docker run -lx a"),
        ("docker run a --entrypoint b", "--entrypoint", "docker run a --device cuda -p 80"),
        ("docker run a --x -v /a:/b", "-v", "docker run a docker run --rm b"),
        ("docker run -p 99999:80 a", "99999:80", "docker run -p 127.0.0.1::80-81/udp a"),
        ("docker run --ulimit memlok=-1 a", "memlok=-1", "docker run --ulimit memlock=-1:-1 a"),
        ("docker compose web up -d", "web", "docker-compose -f a.yaml up -d web"),
        ("docker compose up -f a.yaml", "-f", "docker compose logs -f"),
        ("uv pip install --index_url a", "--index_url", "uv pip install --requirement a"),
        ("conda create --nmae a", "--nmae", "conda env create -n a"),
        ("zypper cmake", "cmake", "zypper -n in cmake"),
        ("systemctl docker restart", "docker", "systemctl restart docker --now"),
        ("rocm-smi -showhw", "-showhw", "/opt/rocm/bin/rocm-smi --showhw"),
        ("amd-smi statc", "statc", "amd-smi dmon -putm"),
        ("amd-smi monitr -ptumv", "monitr", "amd-smi monitor -ptumv"),
        ("hf download a --local_dir b", "--local_dir", "hf download a --local-dir b"),
    ],
)
def test_a_sure_mistake_is_found_at_its_word(broken, word, mended):
    assert shlex.split(broken)[read(broken).sure_findings[0].index] == word
    assert read(mended).findings == []


@pytest.mark.parametrize(
    "line",
    [
        "docker run --brand-new value a --rm",
        "docker run $FLAGS a --rm",
        "docker run -p $PORT:80 a",
        "docker run --pull sometimes a",
        "kubectl krew install a",
        "git my-alias --all",
        "pip frobnicate",
        "docker",
        "apt-get update -q=2",
        "pip install --config-settings --build-option=a .",
        "curl --http4 a",
    ],
)
def test_what_another_release_may_take_is_no_mistake(line):
    assert read(line).sure_findings == []


@pytest.mark.parametrize(
    ("line", "kinds"),
    [
        ("docker run --rm=false --rm=maybe a", ["bad-value"]),
        ("git clone --bare=true a", ["bad-value"]),
        ("apt-get update -q=2", []),
        ("docker run -- --a", []),
        ("vllm serve a --compilation-config.level=3", []),
    ],
)
def test_what_the_tool_itself_refuses(line, kinds):
    assert [each.kind for each in read(line).findings] == kinds


@pytest.mark.parametrize(
    ("line", "option", "values"),
    [
        ("docker run --name --rm a", "--name", ["--rm"]),
        ("docker run -label x a", "--label", ["abel"]),
        ("git clone --recurse-submodules a", "--recurse-submodules", ["true"]),
    ],
)
def test_the_value_that_the_tool_takes(line, option, values):
    assert read(line).values(option) == values


def test_after_an_opaque_word_nothing_is_sure():
    assert read("git clone $A --depth 0").sure_findings == []


def test_an_engines_line_is_taken_apart_and_put_together():
    line = read_engine_line("--context a container run --rm --init=false -e A --new b c -d".split())
    assert (line.settings, line.verb, line.roles[0]) == (["--context", "a"], "run", "image")
    assert line.launch.without("-e").words() == ["--rm", "--init=false", "--new=b", "c", "-d"]
    assert read_engine_line(["compose", "up"]).verb == "compose"


def test_a_path_keeps_only_its_wildcards_and_variables_unquoted():
    assert glob_word("~/a b/*.txt") == """"$HOME"'/a b/'*.txt"""


def test_a_reading_names_things_the_usual_way():
    reading = read("docker container ls --all=false -qf a=b")
    assert (reading.verbs, reading.has("-a"), reading.values("--filter")) == (
        ("ps",),
        False,
        ["a=b"],
    )
    given_files = read("kubectl apply -f a -f - -f https://b").find("--filename")
    assert [each.parameter.reads(each.value) for each in given_files] == [True, False, False]
    assert read("./git status") is read("venv a") is read("python3 -m acme") is None


@pytest.mark.parametrize(
    ("word", "meant"),
    [("atp-get", "apt-get"), ("apt_get", "apt-get"), ("aptget", "apt-get"), ("apt", None)],
)
def test_typo_of(word, meant):
    assert typo_of(word, ["apt-get", "git"]) == meant


def levels(grammar):
    yield grammar
    for verb, data in grammar.commands.items():
        inner = grammar.command(verb)
        yield from () if isinstance(data, str) else levels(inner)


@pytest.mark.parametrize("program", sorted(programs() | launchers()))
def test_a_grammar_is_whole(program):
    grammar = grammar_of(program)
    assert re.search(r"\d", grammar.version)
    assert grammar.tool.data["source"]
    for level in levels(grammar):
        for option in level.own_options:
            assert all(re.fullmatch(r"--?[^\s,=\[]+", name) for name in option.names)
        for each in level.own_options + level.arguments:
            for pattern in filter(None, (each.pattern, each.own, each.path)):
                re.compile(pattern)


@pytest.mark.parametrize(
    "command", [["git", "clone"], ["git", "checkout"], [sys.executable, "-m", "venv"]]
)
def test_the_installed_tool_has_nothing_that_the_grammar_calls_a_mistake(command):
    options = parse_help(ask_for_help(command, "-h")).options
    assert len(options) > 5 or "checkout" in command
    for option in options:
        name = option["names"][-1].replace("[no-]", "")
        value = ["1"] * (option["type"] != "switch" and not option.get("bare"))
        assert read_command_line([*command, name, *value]).sure_findings == []


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.data())
def test_any_words_are_read_without_a_crash(data):
    program = data.draw(st.sampled_from(sorted(programs())))
    grammar = grammar_of(program)
    known = st.sampled_from([*grammar.options, *grammar.commands, "--", "-", "run", "install"])
    words = [program, *data.draw(st.lists(known | st.text("-=av.\n"), max_size=6))]
    assert all(0 <= each.index < len(words) for each in read_command_line(words).findings)


def test_loading_it_is_light():
    program = (
        "import sys, types; sys.modules['light'] = types.ModuleType('light');"
        "sys.modules['light'].__path__ = sys.argv[1:]; import light.syntax.grammar as g;"
        "g.read_command_line(['docker', 'run', 'a']);"
        "assert not {'typing', 'dataclasses', 'pathlib', 'difflib'} & sys.modules.keys()"
    )
    folder = sys.modules[typo_of.__module__].__file__.rpartition("/")[0]
    subprocess.run([sys.executable, "-I", "-S", "-c", program, folder], check=True)
