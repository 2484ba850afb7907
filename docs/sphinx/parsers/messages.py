"""Finds the error messages that the troubleshooting page quotes, and looks for them in a source."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from sphinxext.execdocs.data import matching_files, read_data
from sphinxext.execdocs.data.values import Text

GAP = "..."  # stands for a part of a message that varies


def quoted_messages(data: Path) -> Iterator[tuple[str, str, Text]]:
    """Yields the tool, the version and the text of each message of vLLM's or SGLang's."""
    for path in matching_files(data / "troubleshooting", "*.yaml"):
        for entry in read_data(path).value:
            for message in entry.get("messages", []):
                if (name := message.get("from")) in {"vLLM", "SGLang"}:
                    version = message.get("version") or newest_version(name, data)
                    yield name.lower(), str(version), message["text"]


def newest_version(name: str, data: Path) -> str:
    """The version of vLLM or SGLang in the image that the guides use."""
    pattern = "vllm/[0-9]*.yaml" if name == "vLLM" else "serving/sglang.yaml"
    return str(read_data(matching_files(data, pattern)[-1]).value["image"]["components"][name])


def templates_in(code: str) -> Iterator[str]:
    """Yields each string of a Python file, with a gap for each value that is formatted into it."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.JoinedStr):
            parts = (part.value if isinstance(part, ast.Constant) else GAP for part in node.values)
            yield "".join(map(str, parts))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield re.sub(r"%[.\d]*[sdrf]", GAP, node.value)


def is_in_source(message: str, source: Path) -> bool:
    """Whether one string in a folder of Python files holds the whole message."""
    # Parsing is slow, so first see whether a file has the words at all.
    words = re.findall(r"[A-Za-z]{3,}", message)
    for path in source.rglob("*.py"):
        code = path.read_text()
        if all(word in code for word in words) and any(message in t for t in templates_in(code)):
            return True
    return False
