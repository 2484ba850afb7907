"""Find the blocks in a Jupyter notebook: its cells, their `!` lines, and its Markdown's fences."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..plan.languages import LANGUAGES
from .elements import PASSED_OVER, UNKNOWN, Directive, Element, Remark, blocks_in
from .markdown import scan_markdown

_SOURCE = re.compile(r'"source"\s*:\s*(?=(\[\s*)?)')
_CELL_MAGIC = re.compile(r"%%(?:script +(?:\S*/)?)?(\w+)(.*)")
_STILL_PYTHON = {"time", "timeit", "capture", "prun", "python", "python3"}
# `!ls`, `files = !ls`, `%pip install a`, or a request for help.
_MAGIC = re.compile(r"(\s*(?:[\w, ]+= *)?)(?:!!?(?!=)|%([A-Za-z]\w*) *|\?+\w|[\w.]+\?+$)(.*)")
_AS_COMMAND = {"env": "export", "set_env": "export", "system": "", "sx": ""} | {
    name: name for name in "cat cd conda cp ls mamba mkdir mv pip rm uv".split()
}
_FROM_PYTHON = re.compile(r"\$?\{([A-Za-z_]\w*)[^{}]*\}|\$([A-Za-z_]\w*)")


def scan_notebook(text: str) -> list[Element]:
    """The elements of all cells, each block with its cell's number."""
    try:
        notebook = json.loads(text)
        cells = [(cell["cell_type"], cell["source"]) for cell in notebook["cells"]]
        sources = ["".join(source).replace("\r\n", "\n") for _, source in cells]
        language = str(notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python"))
    except json.JSONDecodeError as error:
        return [Remark(error.lineno, "not-checked", f"not a notebook: {error.msg}")]
    except (KeyError, TypeError, AttributeError, ValueError):
        return [Remark(0, "not-checked", "not a notebook: it has no list of cells")]
    code = (source for (kind, _), source in zip(cells, sources, strict=True) if kind == "code")
    python = (line for source in code for line in source.split("\n"))
    names = {name for line in python for name in re.findall(r"\w+", _python_part(line))}
    lines = _first_lines(text, [source for _, source in cells])
    elements: list[Element] = []
    for number, ((kind, _), source, line) in enumerate(zip(cells, sources, lines, strict=True), 1):
        found: list[Element] = []
        if kind == "markdown":
            found = scan_markdown(source, line)
        elif kind == "code":
            found = list(_code_cell(source.split("\n"), line, language.lower(), names))
        for block in blocks_in(found):
            block.cell = number
        elements += found
    return elements


def _python_part(line: str) -> str:
    """The line less its magic, such as `files = ` of `files = !ls`."""
    magic = _MAGIC.fullmatch(line)
    return magic[1] if magic else line


def _first_lines(text: str, sources: list[Any]) -> Iterator[int]:
    """Where each cell starts in the file. Jupyter gives each of its lines a line of JSON."""
    keys, decoder, line, position = _SOURCE.finditer(text), json.JSONDecoder(), 1, 0
    for source in sources:
        for key in keys:
            if decoder.raw_decode(text, key.end())[0] == source:
                start = key.end() + len(key[1] or "")
                line, position = line + text.count("\n", position, start), start
                break
        yield line


def _code_cell(lines: list[str], line: int, language: str, names: set[str]) -> Iterator[Element]:
    """A code cell's blocks. `names` holds every word of the notebook's Python."""
    blank = next((row for row, text in enumerate(lines) if text.strip()), 0)
    lines, line = lines[blank:], line + blank
    magic = _CELL_MAGIC.match(lines[0])
    if language != "python":
        yield Directive("code-block", language, line, lines)
    elif not magic:
        yield from _python_cell(lines, line, names)
    elif magic[1] in _STILL_PYTHON:
        yield from _code_cell(lines[1:] or [""], line + 1, language, names)
    elif magic[1] == "writefile" and magic[2].split():
        yield Directive("code-block", "text", line + 1, lines[1:], {"file": magic[2].split()[-1]})
    elif LANGUAGES.get(magic[1]) == "shell":
        yield Directive("code-block", "shell", line + 1, lines[1:])
    else:
        yield Remark(line, PASSED_OVER, "another language")


def _python_cell(lines: list[str], line: int, names: set[str]) -> Iterator[Directive]:
    """The cell with `pass` for its magics, and then each of those that is a command."""
    python: list[str] = []
    commands, is_python, in_text = [], False, False
    while (row := len(python)) < len(lines):
        if in_text or not (magic := _MAGIC.fullmatch(lines[row])):
            python.append(lines[row])
            is_python |= bool(lines[row].partition("#")[0].strip())
            in_text ^= (lines[row].count('"""') + lines[row].count("'''")) % 2 == 1
            continue
        end = row + 1
        while end < len(lines) and lines[end - 1].rstrip().endswith("\\"):
            end += 1
        python += [magic[1] + ("None" if magic[1].strip() else "pass"), *[""] * (end - row - 1)]
        if (command := _command(magic)) is not None:
            content = [_without_python(text, names) for text in (command, *lines[row + 1 : end])]
            commands.append(Directive("code-block", "shell", line + row, content))
    if is_python:
        yield Directive("code-block", "python", line, python)
    yield from commands


def _command(magic: re.Match[str]) -> str | None:
    """The shell command that a magic stands for, or None if it is no command."""
    if magic[2] is None:
        return magic[3].lstrip() if magic[0][len(magic[1])] == "!" else None
    if _AS_COMMAND.get(magic[2]) == "export":  # It takes the rest of the line as the value.
        setting = re.match(r"(\w+) *[= ]", magic[3])
        return f"export {setting[1]}={UNKNOWN}" if setting else None
    return f"{_AS_COMMAND[magic[2]]} {magic[3]}".lstrip() if magic[2] in _AS_COMMAND else None


def _without_python(text: str, names: set[str]) -> str:
    """The command with UNKNOWN for each `{name}` or `$name` that Python may fill in."""
    return _FROM_PYTHON.sub(lambda use: UNKNOWN if (use[1] or use[2]) in names else use[0], text)
