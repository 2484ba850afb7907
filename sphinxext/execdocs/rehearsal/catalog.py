"""Load stand-ins of every kind, the packaged ones and a site's."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any
from zlib import crc32

from ..plan import Finding, InputError, display_path
from ..syntax.grammar import Grammar, grammar_of, programs
from ..syntax.grammar.model import extended
from ..syntax.grammar.shelf import ALIASES, MODULES
from .commands import COMMAND_KEYS, Data, read_command
from .reader import Node, Reader
from .runtime import IMITATIONS
from .runtime.remotes import address
from .sandbox import SYSTEM_FOLDERS

PACKAGED = Path(__file__).with_name("packaged")
_KINDS = {
    "command": ("extends", "images", "help", *COMMAND_KEYS),
    "repository": ("revisions",),
    "download": ("text", "files"),
    "image": ("entrypoint", "cmd", "workdir", "env", "files"),
    "host": ("files",),
}
_NAME = r"(python3 -m )?\w[\w.+-]*"
# The real machine lends these to the sandbox.
_TAKEN = rf"({'|'.join(SYSTEM_FOLDERS)})/.*|/usr/(?!local/).*"


def load_catalog(site: Path | None) -> dict[str, list[Data]]:
    """Stand-ins by key, in order of precedence.

    A key is a command's name, `@` and a kind, or `@` and a number for a program in a file.
    """
    catalog: dict[str, list[Data]] = defaultdict(list)
    own = [
        extended(_packaged_commands()[standin["extends"]], standin)
        if "extends" in standin
        else standin
        for standin in (read_standins(site) if site else ())
    ]
    for standin in [*own, *(each for each in _packaged() if each["kind"] != "command")]:
        for program in standin.get("programs", ()):
            catalog[program["key"]].append(program)
        for key in standin.get("command") or [f"@{standin['kind']}"]:
            catalog[key].append(standin)
    for name, standin in _packaged_commands().items():
        catalog[name].append(standin)
    return {
        key: sorted(map(_with_grammar, standins), key=lambda standin: not standin.get("images"))
        for key, standins in catalog.items()
    }


def _with_grammar(standin: Data) -> Data:
    """A stand-in on top of any packaged grammar that it names, so that a call loads one file."""
    packaged = grammar_of(standin["grammar"]) if "grammar" in standin else None
    return extended(packaged.data, standin) if packaged else standin


@cache
def _packaged() -> list[Data]:
    return read_standins(PACKAGED)


@cache
def _packaged_commands() -> dict[str, Data]:
    """The packaged command stand-ins by name: those with a grammar, and the short ones without."""
    commands: dict[str, Data] = {}
    for name in sorted(programs().union(MODULES) - ALIASES.keys()):
        commands[name] = {"grammar": name, "module": IMITATIONS.get(name)}
    for standin in _packaged():
        for name in standin.get("command", ()):
            commands[name] = commands.get(standin.get("grammar", ""), {}) | standin
    for alias, meaning in ALIASES.items():
        name, *verbs = meaning.split()
        commands[alias] = commands[name] | {"verbs": verbs}
    commands |= {f"python3 -m {name}": commands[name] for name in MODULES}
    return {
        name: each for name, each in commands.items() if name in programs() or name not in MODULES
    }


def read_standins(path: Path) -> list[Data]:
    """Read the stand-ins of a file or folder. Raises InputError with every finding."""
    files = [file for file in path.rglob("*") if file.suffix.lower() in {".yaml", ".yml"}]
    standins, findings = [], []
    for file in sorted(files) if path.is_dir() else [path]:
        reader = Reader(file)
        try:
            standins += [_Standin(reader).read(node) for node in reader.documents()]
        except InputError as error:
            findings += error.findings
        findings += reader.findings
    if findings := findings or _duplicates(standins) + _files_in_the_way(standins):
        raise InputError(*findings)
    return standins


def _duplicates(standins: list[Data]) -> list[Finding]:
    findings = []
    first: dict[tuple[Any, ...], Data] = {}
    for standin in standins:
        for name in standin.get("command") or filter(None, [standin.get("at")]):
            earlier = first.setdefault((name, *standin.get("images", ())), standin)
            if earlier is not standin:
                message = f"`{name}` already has a stand-in, in {Path(earlier['path']).name}"
                findings.append(Finding(standin["path"], standin["line"], "duplicate", message))
    return findings


def _files_in_the_way(standins: list[Data]) -> list[Finding]:
    """Report each path that one `host` stand-in has as a file and another as a folder."""
    entries = [(name, each) for each in standins if "host" in each for name in each["files"]]
    folders = {folder for name, _ in entries for folder in PurePosixPath(name).parents}
    folders |= {PurePosixPath(name) for name, _ in entries if name.endswith("/")}
    return [
        Finding(each["path"], each["line"], "bad-standin", f"`{name}` is a folder elsewhere")
        for name, each in entries
        if not name.endswith("/") and PurePosixPath(name) in folders
    ]


class _Standin:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._programs: list[Data] = []
        self._line = 0

    def read(self, node: Node) -> Data:
        reader, self._line = self._reader, node.line
        keys = [key for key, _ in reader.pairs(node)] if isinstance(node.value, dict) else []
        named = next((key for key in keys if key.value in _KINDS), keys[0] if keys else node)
        kind = reader.one_of(named, _KINDS, "a kind of stand-in") if keys else ""
        if not kind:
            if not keys:
                reader.report(node, f"a stand-in starts with one of {', '.join(_KINDS)}")
            return {}
        fields = reader.fields(node, (kind, "source", "draft", *_KINDS[kind]))
        if "source" not in fields or not reader.text(fields["source"]).strip():
            reader.report(node, "`source` is required: say where these facts come from")
        if not reader.items(fields[kind]):
            reader.report(named, f"`{kind}` needs a value")
        standin = {"kind": kind, "path": str(reader.path), "line": node.line}
        standin |= {key: self._field(kind, key, value) for key, value in fields.items()}
        standin |= self._place(node)
        if kind == "command":
            standin |= self._command(fields, node)
        elif kind == "repository":
            standin = {"revisions": {}, "at": self._address(fields[kind])} | standin
        elif kind == "host":
            standin.setdefault("files", {})
        return standin | {"programs": self._programs}

    def _command(self, fields: dict[str, Node], node: Node) -> Data:
        if "extends" not in fields:
            return read_command(self._reader, fields) | self._place(node)
        # A packaged file adds to a grammar, and a site's file to a packaged stand-in.
        if self._is_packaged:
            name = self._reader.text(fields["extends"])
            return read_command(self._reader, fields, grammar_of(name)) | {"grammar": name}
        known = {name: each for name, each in _packaged_commands().items() if name not in ALIASES}
        base = known.get(self._reader.one_of(fields["extends"], known, "a packaged stand-in"))
        return read_command(self._reader, fields, Grammar(_with_grammar(base)) if base else None)

    @property
    def _is_packaged(self) -> bool:
        return self._reader.path.parent == PACKAGED

    def _place(self, node: Node) -> Data:
        """Where a site's stand-in is written, for messages. A packaged one has no place."""
        place = f"{display_path(self._reader.path)}:{node.line}"
        return {} if self._is_packaged else {"place": place}

    def _field(self, kind: str, key: str, node: Node) -> Any:
        reader = self._reader
        match key:
            case "command":
                example = "`acme` or `python3 -m acme`"
                return [reader.shaped(item, _NAME, example) for item in reader.items(node)]
            case "download" | "image" | "images" | "entrypoint" | "cmd":
                return reader.texts(node)
            case "draft":
                return reader.flag(node)
            case "workdir":
                return reader.shaped(node, "/.*", "`/app`")
            case "env":
                return reader.text_mapping(node)
            case "revisions":
                return {name.value: self._files(files, False) for name, files in reader.pairs(node)}
            case "files":
                return self._files(node, absolute=kind != "download")
        return None if key in COMMAND_KEYS else reader.text(node)

    def _key(self) -> str:
        """A unique key for the next program in this stand-in's `files`."""
        return f"@{crc32(bytes(self._reader.path))}.{self._line}.{len(self._programs)}"

    def _address(self, node: Node) -> str | None:
        if not (at := address(self._reader.text(node))):
            self._reader.report(node, "expected a URL, such as `https://github.com/acme/bench`")
        return at

    def _files(self, node: Node, absolute: bool) -> Data:
        files: Data = {}
        pairs = self._reader.pairs(node)
        plain = {PurePosixPath(key.value) for key, _ in pairs if not key.value.endswith("/")}
        for key, value in pairs:
            name = key.value
            if reason := _why_path_is_refused(name, absolute, plain):
                self._reader.report(key, f"`{name}` {reason}")
            if isinstance(value.value, dict):
                program = self._command(self._reader.fields(value, COMMAND_KEYS), key)
                files[name] = program | {"file": PurePosixPath(name).name, "key": self._key()}
                self._programs.append(files[name])
            else:
                files[name] = self._reader.text(value)
        return files


def _why_path_is_refused(name: str, absolute: bool, files: set[PurePosixPath]) -> str | None:
    path = PurePosixPath(name)
    if path.is_absolute() != absolute or ".." in path.parts or not path.name or "\0" in name:
        return f"must be {'an absolute' if absolute else 'a relative'} path, with no `..`"
    if not files.isdisjoint(path.parents):
        return "lies in something that is a file; end a folder's name with `/`"
    if re.fullmatch(_TAKEN, name):
        return "lies in a folder of the real system; for a program, use a `command` stand-in"
    return None
