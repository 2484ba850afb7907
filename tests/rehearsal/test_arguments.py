import shlex
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sphinxext.execdocs.rehearsal.catalog import read_standins
from sphinxext.execdocs.rehearsal.runtime.arguments import Call
from sphinxext.execdocs.rehearsal.runtime.world import ToolError

STANDIN = """
command: acme
source: made up
options:
  -q --quiet: {type: switch, anywhere: true}
  --home: text
commands:
  bench:
    options:
      -m --model: {required: true, pattern: '\\S+/\\S+'}
      -tp --tensor-parallel: int
      -v: switch
      --rate: number
      --dtype: {choices: [fp16, no, 010], default: fp16}
      --[no-]cache: switch
      --tags: {many: true}
      --color: {bare: true}
      --config: json
    arguments: {data: {required: false}}
  wrap:
    options: {-v: switch}
    arguments: {image: text, program: rest}
"""


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    path = tmp_path_factory.mktemp("standin") / "acme.yaml"
    path.write_text(STANDIN)
    return read_standins(path)[0]


def parse(spec, style, line):
    return accepted(spec, style, shlex.split(line))


def accepted(spec, style, words):
    call = Call(None, spec | {"style": style}, words)
    call.check()
    return call


@pytest.mark.parametrize(
    ("style", "line", "name", "values"),
    [
        ("gnu", "bench -m a/b", "model", ["a/b"]),
        ("gnu", "bench --model=a/b", "m", ["a/b"]),
        ("gnu", "bench -vqma/b", "model", ["a/b"]),
        ("gnu", "bench -m a/b", "dtype", ["fp16"]),
        ("gnu", "bench -m a/b --dtype no --dtype 010", "dtype", ["no", "010"]),
        ("gnu", "bench x -m a/b -tp 8", "tensor_parallel", ["8"]),
        ("gnu", "bench -m a/b --no-cache", "no_cache", ["true"]),
        ("gnu", "bench --tags x y -m a/b", "tags", ["x", "y"]),
        ("gnu", "bench -m a/b --color x", "data", ["x"]),
        ("gnu", "bench -m a/b -- -v", "data", ["-v"]),
        ("gnu", "wrap -v img ls -v -- x", "program", ["ls", "-v", "--", "x"]),
        ("cobra", "bench -m a/b --cache=false", "cache", []),
        ("argparse", "bench --mod a/b --color x", "color", ["x"]),
        ("argparse", "bench -m a/b --rate -1.5", "rate", ["-1.5"]),
        ("loose", "bench -m a/b --tensor_parallel 2", "tp", ["2"]),
        ("loose", "bench -m a/b -tp.mode=fast", "tp", ["fast"]),
        ("loose", "bench -m a/b --config.mode fast", "config", ["fast"]),
    ],
)
def test_accepted(spec, style, line, name, values):
    assert parse(spec, style, line).all(name) == values


@pytest.mark.parametrize(
    ("style", "line", "message"),
    [
        ("gnu", "", "a subcommand is required: bench, wrap"),
        ("gnu", "bnech", "unknown subcommand: bnech (nearest: bench)"),
        ("gnu", "bench", "--model is required"),
        ("gnu", "bench -m", "-m needs a value"),
        ("gnu", "bench --mod a/b", "unknown option: --mod (nearest: --model)"),
        ("gnu", "bench -m a/b -cache", "unknown option: -cache (nearest: --cache)"),
        ("gnu", "bench -m a/b --home x", "unknown option: --home"),
        ("gnu", "bench -m a/b --help", "unknown option: --help"),
        ("gnu", "bench -m ab", "it must match"),
        ("gnu", "bench -m a/b -tp two", "it must be an integer"),
        ("gnu", "bench -m a/b --rate fast", "it must be a number"),
        ("gnu", "bench -m a/b --dtype 10", "choose from fp16, no, 010"),
        ("gnu", "bench -m a/b --config {a:1}", "it must be JSON"),
        ("gnu", "bench -m a/b --cache=false", "--cache takes no value"),
        ("gnu", "bench -m a/b x y", "unexpected argument: y"),
        ("gnu", "wrap", "image is required"),
        ("argparse", "bench --model --cache", "--model needs a value"),
        ("argparse", "bench -m a/b --c", "ambiguous option"),
        ("argparse", "bench -m a/b --tensor_parallel 2", "unknown option"),
    ],
)
def test_refused(spec, style, line, message):
    with pytest.raises(ToolError) as refusal:
        parse(spec, style, line)
    assert message in str(refusal.value)


WORDS = st.sampled_from("-m a/b -- - -v --tags --color --config.x -tp= --c = -=".split())


@given(st.sampled_from(["gnu", "cobra", "argparse", "loose"]), st.lists(WORDS | st.text("-=vm.\n")))
def test_any_line_is_refused_or_has_what_is_required(spec, style, words):
    with suppress(ToolError):
        assert "/" in accepted(spec, style, ["bench", *words]).get("model")
