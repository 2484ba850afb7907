import pytest
from hypothesis import given
from hypothesis import strategies as st

from sphinxext.execdocs.run.shell.prepare import Preparer
from sphinxext.execdocs.syntax.commands import read_command
from sphinxext.execdocs.syntax.console import parse_console
from sphinxext.execdocs.syntax.docker import read_engine_line
from sphinxext.execdocs.syntax.images import parse_image
from sphinxext.execdocs.syntax.statements import split_statements
from tests.scenarios import step

WORDS = st.text("ab $>.#", min_size=1, max_size=8).map(str.strip).filter(bool)
OUTPUT = WORDS.filter(lambda line: line[0] not in "$>")


@given(st.lists(st.tuples(st.lists(WORDS, min_size=1, max_size=3), st.lists(OUTPUT, max_size=3))))
def test_a_console_block_reads_back_as_written(exchanges):
    lines, offsets = [], []
    for command, output in exchanges:
        offsets.append(len(lines))
        command[:-1] = [f"{line} \\" for line in command[:-1]]
        lines += [f"$ {command[0]}", *(f"> {line}" for line in command[1:]), *output]
    parsed = parse_console("\n".join(lines))
    assert [(each.code.split("\n"), each.expected) for each in parsed] == exchanges
    assert [each.offset for each in parsed] == offsets


def test_console_prompts_in_output_and_after_a_backslash():
    [first, second] = parse_console("$ a \\\n  --b\nout\n> quoted\n\n$ c")
    assert (first.code, first.expected, second.offset) == ("a \\\n  --b", ["out", "> quoted"], 5)


@pytest.mark.parametrize(
    ("code", "commands"),
    [
        ("a; b # c\n\nd &", ["a", "b", "d &"]),
        ("time for a in b; do c; done; d", ["time for a in b; do c; done", "d"]),
        ("a && b || c", ["a && b || c"]),
        ("a && b &", ["a && b &"]),
        ("echo 'é;'; b", ["echo 'é;'", "b"]),
        ("cat <<E && b\nx; y\nE\nc", ["cat <<E && b\nx; y\nE", "c"]),
        ("a \\\n  b \\", ["a \\\n  b"]),
        ("a\n# b\nc )\nd", ["a", "c )\nd"]),
        ("a\nif b; then\nc", ["a", "if b; then\nc"]),
    ],
)
def test_splitting(code, commands):
    assert [command.code for command in split_statements(code)] == commands


@pytest.mark.parametrize(
    ("line", "opens"),
    [
        ("run -it --name=bash -v a:b img", True),
        ("-H x container run -tie A=1 img /bin/bash -l", True),
        ("run -it --entrypoint /bin/bash img", True),
        ("run -it --entrypoint python img", False),
        ("run -it img bash -c ls", False),
        ("run -it img env A=1 bash --noprofile -li", True),
        ("run -it img --model-id x", False),
        ("run -dit img", False),
        ("run img", False),
    ],
)
def test_which_commands_open_a_shell(line, opens):
    launch = read_engine_line(line.split()).launch
    assert (launch.target, launch.opens_shell()) == ("img", opens)


@pytest.mark.parametrize(
    ("code", "inside"),
    [
        ('sudo docker run -it -v "$(pwd)":/w $FLAGS "$IMAGE"', True),
        ('docker run -it "$IMAGE" python', False),
        ("docker run -i img bash <<EOF\nls\nEOF", False),
        ("docker run -it -v $HOME/$USER/a:/a img", True),
        ("echo docker run -it img", False),
        ("docker run -it img\nexit", False),
        ("sudo -iu root", True),
        ("sudo -s make", False),
        ("sudo su - me", True),
        ("su me -c make", False),
        ("newgrp docker", True),
        ("unshare -m bash", True),
        ("ssh -p 22 -i key me@node", True),
        ("ssh node uptime", False),
        ("ssh -T git@example.org", False),
        ("srun -N 1 --pty bash -l", True),
        ("kubectl exec -it pod -- sh", True),
        ("curl -s x | bash", False),
        ("bash run.sh", False),
    ],
)
def test_where_a_step_leaves_its_reader(code, inside):
    assert sum(Preparer().prepare_step(step(code)).moves) == inside


@pytest.mark.parametrize(
    ("line", "name", "wrappers"),
    [
        ("A=1 sudo -Eu root env -u X B=2 /usr/bin/docker ps", "docker", ["sudo", "env"]),
        ("timeout -s KILL 5 nice -n 3 make", "make", ["timeout", "nice"]),
        ("sudo -i", "sudo", []),
        ("command -v docker", "command", []),
    ],
)
def test_the_program_behind_its_wrappers(line, name, wrappers):
    command = read_command(line.split())
    assert (command.name, command.wrappers) == (name, wrappers)
    assert [*command.prefix, *command.words] == line.split()


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("docker.io/library/ubuntu", "ubuntu:latest"),
        ("localhost:5000/a/b:1.0@sha256:0f", "localhost:5000/a/b:1.0"),
        ("rocm/vllm:a_b", "rocm/vllm:a_b"),
        ("Rocm/App", None),
        ("app-:1", None),
    ],
)
def test_image_names(name, short):
    assert getattr(parse_image(name), "short", None) == short
