"""Rewrite an engine's command line so that a scenario has its containers and GPUs to itself."""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path

from ...hosts.share import Share
from ...syntax.docker import Launch, Option, parse_launch

LABEL = "execdocs.run"
CONTAINER_LOG = "containers"  # in the control folder: a line of [engine, name, image] for each
_DESTRUCTIVE = {"kill", "pause", "remove", "rename", "restart", "rm", "stop", "update"}
_NAMING = {"attach", "commit", "cp", "diff", "export", "inspect", "logs", "network", "port"}
_NAMING |= {"start", "stats", "top", "unpause", "wait"}
# Of the destructive verbs' options, these take no value. All the others take one.
_SWITCHES = re.compile(r"-[afilv]+|--(all|depend|force|help|ignore|latest|link|running|volumes)")
_EVERY_CONTAINER = re.compile(r"-[fiv]*a[fiv]*|--(all|latest|running)")
_PRUNED_BY_LABEL = {"image", "network", "system", "volume"}


class Forbidden(Exception):
    """The command would reach what belongs to others."""


class Isolation:
    """For one run. `ask` calls the engine with some arguments and returns what it prints."""

    def __init__(
        self, run_id: str, share: Share, control: Path, ask: Callable[[list[str]], str]
    ) -> None:
        self.suffix = f"-{run_id}"  # of its containers' names
        self._label = f"{LABEL}={run_id}"
        self._share, self._control, self._ask = share, control, ask

    def rewrite(self, engine: list[str], verb: str, rest: list[str]) -> list[str]:
        """The verb and the words after it. Raises Forbidden or OutsideLease."""
        ours = f"--filter=label={self._label}"
        if verb in {"run", "create", "exec"}:
            launch = parse_launch(rest)
            if launch.target is not None and verb == "exec":
                rest = _words(launch._replace(target=self._if_ours(launch.target)))
            elif launch.target is not None:
                rest = self._create(engine, launch)
        elif verb in {"ps", "ls", "list", "prune"}:
            named = (re.sub(r"(?<=name=\^)(/?)(.+)(?=\$$)", self._in_filter, word) for word in rest)
            rest = [ours, *named]
        elif rest[:1] in (["prune"], ["reset"]):
            if verb not in _PRUNED_BY_LABEL or rest[0] == "reset":
                raise Forbidden(
                    f"`{verb} {rest[0]}` would remove what others on this host use; remove what "
                    "the page made by name, or mark the step with `:skip:`"
                )
            # Whatever the filter, `system prune` would also clear the shared build cache.
            force = ["--force"] * any(re.fullmatch(r"-a?fa?|--force", word) for word in rest)
            return ["container" if verb == "system" else verb, "prune", ours, *force]
        elif verb in _DESTRUCTIVE:
            rest = self._claim_all(rest)
        elif verb in _NAMING:
            rest = [self._if_ours(word) for word in rest]
        return [verb, *rest]

    def _create(self, engine: list[str], launch: Launch) -> list[str]:
        confined = self._share.confine(launch.options)
        name = (launch.values("--name") or [f"execdocs-{os.urandom(3).hex()}"])[-1]
        if _is_name(name):
            (self._control / f"name-{name}").touch()
        with (self._control / CONTAINER_LOG).open("a") as log:
            print(json.dumps([engine, name + self.suffix, launch.target]), file=log)
        options = [Option("--name", name + self.suffix), Option("--label", self._label)]
        networks = launch.values("--network", "--net")
        if networks and not re.match(
            r"(host|none|bridge|default|private|slirp4netns|pasta)$|.*:", networks[0]
        ):
            options.append(Option("--network-alias", name))
        options += [self._renamed(option) for option in confined if option.name != "--name"]
        return _words(launch._replace(options=options))

    def _renamed(self, option: Option) -> Option:
        name, value = option.name, option.value or ""
        if value.startswith("container:"):
            return Option(name, "container:" + self._if_ours(value.removeprefix("container:")))
        return (
            Option(name, self._if_ours(value)) if name in {"--volumes-from", "--link"} else option
        )

    def _if_ours(self, word: str) -> str:
        name, colon, path = word.partition(":")
        ours = _is_name(name) and (self._control / f"name-{name}").exists()
        return name + self.suffix + colon + path if ours else word

    def _claim_all(self, rest: list[str]) -> list[str]:
        options, containers, words = [], [], iter(rest)
        for word in words:
            if not word.startswith("-"):
                containers.append(self._claimed(word))
            elif _EVERY_CONTAINER.fullmatch(word):
                options += [f"-{letter}" for letter in "fiv" if letter in word and word[1] != "-"]
                containers += self._own_ids()
            else:
                is_whole = "=" in word or _SWITCHES.fullmatch(word) or re.fullmatch(r"-\w.+", word)
                options += [word] if is_whole else [word, next(words, "")]
        return [*options, *containers]

    def _claimed(self, word: str) -> str:
        """Any name becomes this run's, so `docker rm -f test` cannot hit a neighbour's."""
        if not _is_name(word) or word.endswith(self.suffix) or self._if_ours(word) != word:
            return self._if_ours(word)
        if re.fullmatch(r"[0-9a-f]{1,64}", word):
            own = [id for id in self._own_ids() if id.startswith(word)]
            # Only a command that made a container, such as Compose, can have learnt a whole id.
            if own or len(word) >= 12:
                return own[0] if len(own) == 1 else word
        (self._control / f"name-{word}").touch()
        return word + self.suffix

    def _own_ids(self) -> list[str]:
        listing = ["ps", "--all", "--quiet", "--no-trunc", f"--filter=label={self._label}"]
        return self._ask(listing).split()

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
