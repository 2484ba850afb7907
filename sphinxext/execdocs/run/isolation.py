"""Rewrite an engine's command line so that a scenario has its containers and GPUs to itself."""

import json
import os
import re
from pathlib import Path

from ..syntax.docker import Launch, Option, parse_launch

LABEL = "execdocs.run"
CONTAINER_LOG = "containers"  # in the control folder: a line of [engine, name, image] for each
_DESTRUCTIVE = {"kill", "pause", "rename", "restart", "rm", "stop", "update"}
_NAMING = {"attach", "commit", "cp", "diff", "export", "inspect", "logs", "network", "port"}
_NAMING |= {"start", "stats", "top", "unpause", "wait"}
_VALUE_OPTIONS = {"-s", "--signal", "-t", "--time", "--timeout", "--cidfile", "--filter"}


def name_suffix(run_id: str) -> str:
    return f"-{run_id}"


class Isolation:
    def __init__(self, run_id: str, render_nodes: list[str], control: Path) -> None:
        self._label = f"{LABEL}={run_id}"
        self._suffix = name_suffix(run_id)
        self._render_nodes = render_nodes
        self._control = control

    def rewrite(
        self, engine: list[str], verb: str, rest: list[str]
    ) -> tuple[list[str], str | None]:
        """The words after the verb, and the container that they are about."""
        if verb in {"run", "create", "exec"}:
            launch = parse_launch(rest)
            if launch.target is None:
                return rest, None
            if verb == "exec":
                container = self._if_ours(launch.target)
                return _words(launch._replace(target=container)), container
            return self._create(engine, launch)
        if verb in {"ps", "ls", "list", "prune"}:
            filters = [
                re.sub(r"(?<=name=\^)(/?)(.+)(?=\$$)", self._in_filter, word) for word in rest
            ]
            return [f"--filter=label={self._label}", *filters], None
        if verb in _DESTRUCTIVE:
            pairs = zip(["", *rest], rest, strict=False)
            return [
                word if last in _VALUE_OPTIONS else self._claimed(word) for last, word in pairs
            ], None
        if verb in _NAMING and rest:
            words = [self._if_ours(word) for word in rest]
            return words, words[-1]
        return rest, None

    def _create(self, engine: list[str], launch: Launch) -> tuple[list[str], str]:
        name = (launch.values("--name") or [f"execdocs-{os.urandom(3).hex()}"])[-1]
        if _is_name(name):
            (self._control / f"name-{name}").touch()
        with (self._control / CONTAINER_LOG).open("a") as log:
            print(json.dumps([engine, name + self._suffix, launch.target]), file=log)
        options = [Option("--name", name + self._suffix), Option("--label", self._label)]
        networks = launch.values("--network", "--net")
        if networks and not re.match(
            r"(host|none|bridge|default|private|slirp4netns|pasta)$|.*:", networks[0]
        ):
            options.append(Option("--network-alias", name))
        for option in launch.options:
            options += self._confined(option)
        return _words(launch._replace(options=options)), name + self._suffix

    def _confined(self, option: Option) -> list[Option]:
        name, value = option.name, option.value or ""
        if name == "--name":
            return []
        if name == "--device" and value.split(":")[0].rstrip("/") == "/dev/dri":
            return [Option(name, node) for node in self._render_nodes]
        if name in {"-e", "--env"} and value == "ROCR_VISIBLE_DEVICES":
            return []  # the host's numbers mean nothing where only the leased GPUs exist
        if value.startswith("container:"):
            return [Option(name, "container:" + self._if_ours(value.removeprefix("container:")))]
        return [Option(name, self._if_ours(value)) if name == "--volumes-from" else option]

    def _if_ours(self, word: str) -> str:
        name, colon, path = word.partition(":")
        ours = _is_name(name) and (self._control / f"name-{name}").exists()
        return name + self._suffix + colon + path if ours else word

    def _claimed(self, word: str) -> str:
        """Any name becomes this run's, so `docker rm -f test` cannot hit a neighbour's."""
        is_id = re.fullmatch(r"[0-9a-f]{12,64}|\d+[bkmg]?", word)
        if is_id or not _is_name(word) or word.endswith(self._suffix):
            return self._if_ours(word)
        (self._control / f"name-{word}").touch()
        return word + self._suffix

    def _in_filter(self, match: re.Match[str]) -> str:
        return match[1] + self._if_ours(match[2])


def _is_name(word: str) -> bool:
    return re.fullmatch(r"[a-zA-Z0-9][\w.-]{0,200}", word) is not None


def _words(launch: Launch) -> list[str]:
    """There is no terminal to give. A detached container keeps its own, which holds it open."""
    dropped = () if launch.has("-d", "--detach") else ("-t", "--tty")
    options = [
        word for option in launch.options if option.name not in dropped for word in option.words()
    ]
    return [*options, launch.target or "", *launch.command]
