"""A tool that needs a subcommand has none."""

from ...syntax.programs import is_program
from ..findings import Findings
from ..scenario.invocation import Invocation

EXAMPLE = "sudo apt-get cmake"


def check_command(call: Invocation) -> Findings:
    yield from call.grammar_findings("missing-subcommand")
    # These take plugins, so their grammars cannot be sure. But no plugin is named like a package.
    if call.reading and call.command.name in {"dnf", "yum", "zypper"}:
        for found in call.reading.findings[:1]:
            word = call.command.words[found.index]
            is_package = word.endswith("-devel") or word.startswith(
                ("lib", "python3", "rocm", "kernel-")
            )
            if found.kind == "unknown-subcommand" and (is_package or is_program(word)):
                yield call.finding(found.index, f"write `{call.command.name} install {word}`")
