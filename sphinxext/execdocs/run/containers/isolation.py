"""Rewrite an engine's command line so that a scenario has its containers and GPUs to itself."""

import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ...hosts.share import Share
from ...syntax.docker import EngineLine, Launch, Option, parse_launch
from . import compose, terminals
from .engine import GRACE_LEFT, LABEL, Engine, IsolationError, note_label, noted_labels

SERVER_LOG = 254  # the descriptor to which a scenario's servers write
_AUTO_REMOVE = "execdocs.auto-remove"
_DESTRUCTIVE = {"kill", "pause", "rename", "restart", "rm", "stop", "update"}
_EVERY_CONTAINER = ("-a", "--all", "-l", "--latest", "--running")
_PRUNED_BY_LABEL = {"image prune", "network prune", "system prune", "volume prune"}
_NETWORKS_WITH_NO_NAMES = {"bridge", "default", "host", "none", "pasta", "private", "slirp4netns"}


class Isolation:
    """Rewrites one call of an engine. What the run has made so far is noted in `control`."""

    def __init__(self, run_id: str, share: Share, control: Path, engine: Engine) -> None:
        self.suffix = f"-{run_id}"  # of the names of its containers and Compose projects
        self._label, self._auto_remove = f"{LABEL}={run_id}", f"{_AUTO_REMOVE}={run_id}"
        self._share, self._control, self._engine = share, control, engine

    def rewrite(self, line: EngineLine) -> list[str]:
        """The verbs and the words after them. Raises IsolationError or LeaseError."""
        verb, launch = line.verb, line.launch
        if verb in {"run", "create"} and launch.target:
            launch = self._create(verb, launch)
        elif verb == "ps":
            launch = self._listing(launch)
        elif verb == "prune" or verb.endswith((" prune", " reset")):
            return self._prune(verb, launch)
        elif verb in _DESTRUCTIVE:
            claimed = list(map(self._claimed, launch.operands))
            if launch.has(*_EVERY_CONTAINER):
                claimed += self._own_ids
            launch = Launch(launch.options, claimed).without(*_EVERY_CONTAINER)
        else:
            launch = Launch(launch.options, self._operands(line))
        if verb == "stop":
            launch = self._hurried(launch)
        elif verb == "attach" or (verb == "start" and launch.has("-i", "--interactive")):
            terminals.refuse_attaching(self._engine, launch)
        elif verb in {"run", "create", "exec"}:
            launch = terminals.without_terminal(self._engine, verb, launch)
        return line.words if launch == line.launch else [*line.verbs, *launch.words()]

    def rewrite_compose(self, program: Engine, launch: Launch) -> list[str]:
        """What follows `docker compose` or `docker-compose`, which `program` is."""
        project = compose.checked_project(program, launch, self._share) + self.suffix
        note_label(self._control, self._engine, f"{compose.LABEL}={project}")
        if launch.target in {"down", "stop"}:
            words = self._hurried(parse_launch(launch.command, ("compose", launch.target))).words()
            launch = Launch(launch.options, [launch.target, *words])
        return launch.without("-p", "--project-name").adding(Option("-p", project)).words()

    def remove_ended(self) -> None:
        """Do what `--rm` would have done to detached containers, once their last lines are kept."""
        if (self._control / _AUTO_REMOVE).exists():
            for id in self._engine.containers(self._auto_remove, "status=exited"):
                log = self._engine.call("logs", "--tail=25", id)
                with suppress(OSError):
                    os.write(SERVER_LOG, (log.stdout + log.stderr).encode())
                self._engine.call("rm", "--volumes", id)

    def _create(self, verb: str, launch: Launch) -> Launch:
        confined = self._share.confine(launch.options)
        name = (launch.values("--name") or [f"execdocs-{os.urandom(3).hex()}"])[-1]
        note_label(self._control, self._engine, self._label)
        added = [Option("--name", self._claim(name)), Option("--label", self._label)]
        for network in launch.values("--network", "--net")[:1]:
            if network not in _NETWORKS_WITH_NO_NAMES and ":" not in network:
                added.append(Option("--network-alias", name))
        launch = Launch(list(map(self._renamed, confined)), launch.operands).without("--name")
        is_detached = verb == "run" and launch.has("-d", "--detach")
        if is_detached and launch.has("--rm") and not launch.has("--restart", "--rmi"):
            (self._control / _AUTO_REMOVE).touch()
            launch = launch.without("--rm").adding(Option("--label", self._auto_remove))
        return launch.adding(*added)

    def _hurried(self, stop: Launch) -> Launch:
        """Shorten the wait of a `stop` in a cancelled run, which must write its record in time."""
        if not (grace := self._control / GRACE_LEFT).exists():
            return stop
        return stop.without("-t", "--time", "--timeout").adding(Option("-t", grace.read_text()))

    def _listing(self, launch: Launch) -> Launch:
        # Filters by label must all match, so Compose's containers can only be added by id.
        ids = self._own_ids if self._projects else []
        ours = [f"id={id}" for id in ids] or [f"label={self._label}"]
        filters = [
            re.sub(r"(?<=^name=\^)(/?)(.+)(?=\$$)", lambda m: m[1] + self._container(m[2]), each)
            for each in launch.values("-f", "--filter")
        ]
        options = (Option("--filter", each) for each in (*ours, *filters))
        return launch.without("-f", "--filter").adding(*options)

    def _prune(self, verb: str, launch: Launch) -> list[str]:
        if verb not in {"prune", *_PRUNED_BY_LABEL}:
            raise IsolationError(
                f"`{verb}` would remove what others on this host use; remove what the page made "
                "by name, or mark the step with `:skip:`"
            )
        # Whatever the filter, `system prune` would also clear the shared build cache.
        kind = "container" if verb in {"prune", "system prune"} else verb.split()[0]
        force = ["--force"] if launch.has("-f", "--force") else []
        return [kind, "prune", f"--filter=label={self._label}", *force]

    def _operands(self, line: EngineLine) -> list[str]:
        operands, types = list(line.launch.operands), line.launch.values("--type")
        inspects = line.verb == "inspect" and types in ([], ["container"])
        for index, (word, role) in enumerate(zip(operands, line.roles, strict=False)):
            if role == "container" or inspects or (line.verb == "cp" and ":" in word):
                operands[index] = self._container(word)
            elif line.verb.startswith(("network ", "volume ")):
                operands[index] = self._in_project(word)
        return operands

    def _renamed(self, option: Option) -> Option:
        name, value = option.name, option.value or ""
        if value.startswith("container:"):
            return Option(name, "container:" + self._container(value.removeprefix("container:")))
        if name in {"--volumes-from", "--link"}:
            return Option(name, self._container(value))
        if name in {"--net", "--network", "-v", "--volume"}:
            return Option(name, self._in_project(value))
        return option

    def _container(self, word: str) -> str:
        """The real name for `NAME` or `NAME:MORE`, if the container is this run's."""
        name, colon, more = word.partition(":")
        if name in self._composed:
            return self._composed[name] + colon + more
        is_ours = _is_name(name) and (self._control / f"name-{name}").exists()
        return name + self.suffix + colon + more if is_ours else word

    def _in_project(self, name: str) -> str:
        """The real name of a network or volume, if Compose has named it after its project."""
        for project in self._projects:
            if name.startswith(prefix := project.removesuffix(self.suffix) + "_"):
                return f"{project}_{name.removeprefix(prefix)}"
        return name

    def _claimed(self, word: str) -> str:
        """The name with this run's suffix, so that `docker rm -f test` cannot hit another's."""
        is_ours = self.suffix in word or word in self._composed or self._container(word) != word
        if is_ours or not _is_name(word):
            return self._container(word)
        if not word.strip("0123456789abcdef"):
            own = [id for id in self._own_ids if id.startswith(word)]
            # Only a tool that made a container can have learnt a whole id.
            if own or len(word) >= 12:
                return own[0] if len(own) == 1 else word
        return self._claim(word)

    def _claim(self, name: str) -> str:
        if _is_name(name):
            (self._control / f"name-{name}").touch()
        return name + self.suffix

    @cached_property
    def _projects(self) -> list[str]:
        labels = (label.partition("=") for _, label in noted_labels(self._control))
        return [project for key, _, project in labels if key == compose.LABEL]

    @cached_property
    def _composed(self) -> dict[str, str]:
        """The real names of the containers that Compose has made, by the names on the page."""
        listing = ("ps", "--all", "--format={{.Names}}")
        return {
            name.replace(self.suffix, ""): name
            for project in self._projects
            for name in self._engine.ask(
                *listing, f"--filter=label={compose.LABEL}={project}"
            ).split()
        }

    @cached_property
    def _own_ids(self) -> list[str]:
        labels = {label for _, label in noted_labels(self._control)}
        return [id for label in labels for id in self._engine.containers(label)]


def _is_name(word: str) -> bool:
    return re.fullmatch(r"[a-zA-Z0-9][\w.-]{0,200}", word) is not None
