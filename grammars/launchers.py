"""The grammars of launchers, read from their source text. Nothing is imported or run."""

import ast
import re
from zipfile import ZipFile

from .helps import ANY_WORDS
from .sources import argparse_calls
from .workbench import Level, Workbench

_OPEN = {"open": True, "arguments": ANY_WORDS}


def _wheel(bench: Workbench, project: str, pattern: str) -> tuple[str, str]:
    """The text of a wheel's files that match the pattern, and its version."""
    path = max(bench.folder.glob(f"wheels/{project}-*.whl"))
    with ZipFile(path) as wheel:
        names = [name for name in wheel.namelist() if re.fullmatch(pattern, name)]
        if not names:
            raise SystemExit(f"{path.name} has no {pattern}")
        return "\n".join(wheel.read(name).decode() for name in names), path.name.split("-")[1]


def _subcommands(text: str, pattern: str) -> Level:
    return {name: dict(_OPEN) for name in re.findall(pattern, text)}


def _torchrun(bench: Workbench) -> Level:
    text, version = _wheel(bench, "torch", r"torch/distributed/(run|launch)\.py")
    source = "torch/distributed/run.py and launch.py"
    return {"version": version, "source": source, "style": "argparse"} | argparse_calls(text)


def _deepspeed(bench: Workbench) -> Level:
    text, commit = bench.source("DeepSpeed", "deepspeed/launcher/runner.py")
    source = "launcher/runner.py in deepspeedai/DeepSpeed"
    return {"version": commit, "source": source, "style": "argparse"} | argparse_calls(text)


def _accelerate(bench: Workbench) -> Level:
    text, version = _wheel(bench, "accelerate", r"accelerate/commands/(\w+|config/config)\.py")
    commands = _subcommands(text, r'add_parser\(\s*"([\w-]+)"')
    launch = argparse_calls(_wheel(bench, "accelerate", r"accelerate/commands/launch\.py")[0])
    for option in launch["options"]:  # Its parser adds the spelling with dashes.
        option["names"] += [name.replace("_", "-") for name in option["names"] if "_" in name]
    about = {"version": version, "source": "accelerate/commands/", "style": "argparse"}
    return about | {"options": launch["options"][:1], "commands": commands | {"launch": launch}}


def _vllm(bench: Workbench) -> Level:
    """The subcommands, and the names of the server's options. Their values are not known."""
    named = r'(?m)^    name = "([\w-]+)"'
    text, version = _wheel(bench, "vllm", r"vllm/entrypoints/cli/(?!launch)\w+\.py")
    commands = _subcommands(text, named)
    text, _ = _wheel(bench, "vllm", r"vllm/entrypoints/cli/benchmark/(?!main)\w+\.py")
    commands |= {"bench": {"commands": _subcommands(text, named)}, "launch": dict(_OPEN)}
    frontend, _ = _wheel(bench, "vllm", r"vllm/entrypoints/.*/cli_args\.py")
    engine, _ = _wheel(bench, "vllm", r"vllm/engine/arg_utils\.py")
    options = argparse_calls(frontend)["options"] + argparse_calls(engine)["options"]
    options += [
        {"names": ["--" + ast.unparse(field.target).replace("_", "-")]}
        for node in ast.parse(frontend).body
        if isinstance(node, ast.ClassDef) and node.name.endswith("FrontendArgs")
        for field in node.body
        if isinstance(field, ast.AnnAssign)
    ]
    names = [option["names"] for option in options]
    commands["serve"] = {
        "options": [{"names": each, "bare": True, "many": True} for each in names],
        "arguments": ANY_WORDS,
    }
    about = {"version": version, "source": "vllm/entrypoints/ and vllm/engine/arg_utils.py"}
    return about | {"style": "loose", "commands": commands}


RECIPES = {
    "accelerate": _accelerate,
    "deepspeed": _deepspeed,
    "torchrun": _torchrun,
    "vllm": _vllm,
}
