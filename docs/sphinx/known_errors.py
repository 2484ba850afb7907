"""The `known-errors` directive, which shows each entry of a data file as a section.

An entry becomes reST, and each line of it keeps its place in the data file. So a bad link or a
failed command is reported where a writer can mend it.
"""

from pathlib import Path

from docutils.statemachine import StringList
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective, switch_source_input
from sphinx.util.parsing import nested_parse_to_nodes

from sphinxext.execdocs.data import load_catalog

SCHEMA = "/data/troubleshooting.schema.yaml"
# What readers call a repository, where that is not its own name.
PROJECTS = {
    "ROCm/aiter": "AITER",
    "ROCm/amdgpu": "AMD's driver",
    "ROCm/legacy-rocm-build": "ROCm",
    "ROCm/rccl": "RCCL",
    "ROCm/rocm-systems": "ROCm systems",
    "ROCm/rocminfo": "ROCm info",
    "ROCm/vllm": "AMD's vLLM",
    "sgl-project/sglang": "SGLang",
    "vllm-project/recipes": "vLLM recipes",
    "vllm-project/router": "vLLM router",
    "vllm-project/vllm": "vLLM",
}


def report_link(report):
    *_, owner, repository, _, number = report["url"].split("/")
    project = PROJECTS.get(f"{owner}/{repository}", repository)
    link = f"`{project} #{number} <{report['url']}>`__"
    return f"{link} ({report['gpu']})" if "gpu" in report else link


def printer(message):
    """The program that prints a message, with its version if the entry gives one."""
    return f"{message['from']} {message.get('version', '')}".strip()


def blocks_of(entry):
    """Yields each block of an entry's reST, after the key that it comes from."""
    yield "id", f".. _error-{entry['id']}:"
    yield "title", f"{entry['title']}\n{'-' * len(entry['title'])}"
    if "symptom" in entry:
        yield "symptom", entry["symptom"]
    messages = entry.get("messages", [])
    for message in messages:
        yield "messages", f".. code-block:: text\n   :class: log-message\n\n   {message['text']}"
    yield "cause", f"**Cause.** {entry['cause']}"
    yield "remedy", f"**Remedy.** {entry['remedy']}"
    if "server" in entry:
        yield "server", ".. exec-block:: shell\n   :hidden:\n\n   ENV=() FLAGS=()"
    if "commands" in entry:
        options = [f":requires: {entry['requires']}"] if "requires" in entry else []
        lines = [".. exec-block:: shell", *options, "", *entry["commands"].splitlines()]
        yield "commands", "\n   ".join(lines)
    if "server" in entry:
        yield "server", f".. include:: /include/try-{entry['server']}.rst"
    sources = f"Reports: {', '.join(map(report_link, entry['reports']))}."
    if printers := dict.fromkeys(printer(message) for message in messages if "from" in message):
        sources = f"Printed by {' and '.join(printers)}. {sources}"
    yield "reports", f".. rst-class:: error-sources\n\n{sources}"


class KnownErrors(SphinxDirective):
    required_arguments = 1

    def run(self):
        path, schema = (Path(self.env.relfn2path(name)[1]) for name in (*self.arguments, SCHEMA))
        self.env.note_dependency(path)
        self.env.note_dependency(schema)
        catalog = load_catalog(path, schema)
        for finding in catalog.findings:
            logging.getLogger(__name__).warning(str(finding))
        if catalog.findings:
            raise self.error(f"the entries of {path.name} cannot be shown")
        text = StringList()
        for entry in catalog.data:
            for key, block in blocks_of(entry):
                for line in [*block.split("\n"), ""]:
                    text.append(line.rstrip(), str(path), entry.line_of(key) - 1)
        with switch_source_input(self.state, text):
            return nested_parse_to_nodes(self.state, text)


def setup(app):
    app.add_directive("known-errors", KnownErrors)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
