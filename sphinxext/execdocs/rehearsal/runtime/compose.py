"""`docker compose`: reads the file, and has the `docker` stand-in run each service."""

from __future__ import annotations

import os
import re
import shlex

import yaml

from . import resources
from .containers import is_running, records
from .world import ToolError, World, exec_command, note_unchecked, spawn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .arguments import Call
    from .world import Data

_FILES = ("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")
_VARIABLE = r"\$\$|\$(\w+)|\$\{(\w+)(?:(:?[-?+])([^{}]*))?\}"
# Keys of a service that are an option of `docker run` for each of their items.
_OPTIONS = {
    "devices": "--device",
    "env_file": "--env-file",
    "environment": "--env",
    "ports": "--publish",
    "runtime": "--runtime",
    "volumes": "--volume",
    "working_dir": "--workdir",
}


class ComposeProject:
    """The services of the Compose files, by name.

    `is_known` is false if the files take services from elsewhere, with `include` or `extends`.
    """

    def __init__(self, call: Call) -> None:
        world = call.world
        paths = call.all("file") or os.environ.get("COMPOSE_FILE", "").split(":")
        paths = list(filter(None, paths)) or _default_files(world)
        self.folder = os.path.abspath(call.get("project_directory") or os.path.dirname(paths[0]))
        env = _variables(world, call.all("env_file") or [f"{self.folder}/.env"]) | os.environ
        self.services: Data = {}
        name, self.is_known = os.path.basename(self.folder), False
        for document in (_read(world, path, env) for path in paths):
            name = document.get("name", name)
            self.is_known |= "services" in document and "include" not in document
            for key, service in document.get("services", {}).items():
                self.services[key] = _merged(self.services.get(key, {}), service)
        self.is_known &= not any("extends" in service for service in self.services.values())
        if self.is_known:
            for key in self.services:
                self._check(key)
        self.profiles = call.all("profile") or env.get("COMPOSE_PROFILES", "").split(",")
        name = call.get("project_name") or env.get("COMPOSE_PROJECT_NAME") or str(name)
        self.name = re.sub(r"[^a-z0-9_-]", "", name.lower()).lstrip("_-") or "default"

    def _check(self, name: str) -> None:
        service = self.services[name]
        if not service.keys() & {"image", "build", "provider"}:
            raise ToolError(f'service "{name}" has neither an image nor a build context specified')
        for key in ("depends_on", "profiles"):
            items = service.get(key, [])
            if not isinstance(items, list | dict) or not all(isinstance(i, str) for i in items):
                raise ToolError(f"services.{name}.{key} must be a list of names")
        for other in service.get("depends_on", ()):
            if other not in self.services:
                raise ToolError(f'service "{name}" depends on undefined service "{other}"')

    def build(self, name: str) -> None:
        """Refuse a service that is built from a folder or Dockerfile that is not there."""
        if not (build := self.services[name].get("build")):
            return
        build = build if isinstance(build, dict) else {"context": build}
        context = str(build.get("context") or ".")
        if not re.match(r"\w+://|git@", context) and "dockerfile_inline" not in build:
            context = os.path.join(self.folder, os.path.expanduser(context))
            recipe = os.path.join(context, str(build.get("dockerfile") or "Dockerfile"))
            _docker("build", "--file", recipe, context)

    def container(self, service: str) -> str:
        """The name of a service's container."""
        return str(self.services[service].get("container_name", f"{self.name}-{service}-1"))

    def launch(self, name: str, command: list[str]) -> list[str]:
        """The words of `docker run` for a service, from its options on."""
        service = self.services[name]
        network = "host" if service.get("network_mode") == "host" else f"{self.name}_default"
        words = ["--network", network, "--network-alias", name]
        words += ["--label", f"com.docker.compose.project={self.name}"]
        # A reservation under `deploy` gives it the GPUs.
        has_gpus = service.get("gpus") or "'devices':" in str(service.get("deploy"))
        if has_gpus or _is_true(service.get("privileged")):
            words.append("--privileged")
        if _is_true(service.get("stdin_open")) or _is_true(service.get("tty")):
            words.append("--interactive")
        for key, option in _OPTIONS.items():
            words += [
                word for item in self._items(key, service.get(key)) for word in (option, item)
            ]
        entrypoint, own = (_words(service.get(key)) for key in ("entrypoint", "command"))
        if entrypoint:
            words += ["--entrypoint", entrypoint[0]]
        image = str(service.get("image", f"{self.name}-{name.lower()}"))
        return [*words, image, *entrypoint[1:], *(command or own)]

    def _items(self, key: str, value: object) -> list[str]:
        texts = map(os.path.expanduser, filter(None, map(_short_form, _listed(value))))
        relative = r"^(?!/)" if key == "env_file" else r"^(?=\.)" if key == "volumes" else "(?!)"
        return [re.sub(relative, lambda _: f"{self.folder}/", text) for text in texts]


def main(call: Call) -> None:
    """Do for each service what the engine's subcommand of the same sense does."""
    if call.name == "podman":  # it hands these words to Docker's Compose
        exec_command(["docker", *call.words[call.words.index("compose") :]], os.environ)
    verb = "".join(call.verbs[1:2])
    if verb in {"", "ls", "version"}:
        return
    project = ComposeProject(call)
    wanted = call.all("service")
    if not project.is_known:
        note_unchecked("words", " ".join([call.name, *call.words]))
        return
    if unknown := [name for name in wanted if name not in project.services]:
        raise ToolError(f"no such service: {unknown[0]}")
    wanted = wanted or [
        name
        for name, service in project.services.items()
        if not service.get("profiles") or {"*", *service["profiles"]} & {*project.profiles}
    ]
    if verb in {"build", "run", "up"}:
        _prepare(call, project, verb, wanted)
    if verb in {"exec", "run"}:
        _enter(call, project, verb)
    elif verb == "ps":
        label = f"label=com.docker.compose.project={project.name}"
        _docker("ps", "--filter", label, *_switches(call, "all", "quiet"))
    elif verb == "config" and call.get("services"):
        print(*wanted, sep="\n")
    elif not call.get("dry_run"):
        _apply(call, project, verb, wanted)


def _prepare(call: Call, project: ComposeProject, verb: str, wanted: list[str]) -> None:
    """Make the services' network, and check what their images are built from."""
    if verb != "build":
        resources.add(call.world, "networks", f"{project.name}_default")
    for name in wanted:
        # One that names an image as well is built only on request.
        if verb == "build" or call.get("build") or "image" not in project.services[name]:
            project.build(name)


def _apply(call: Call, project: ComposeProject, verb: str, wanted: list[str]) -> None:
    existing = {record["name"]: is_running(record) for record in records(call.world)}
    if verb == "up":
        for service in wanted:  # The list grows, so what a dependency needs is added too.
            needed = project.services[service].get("depends_on", ())
            wanted += [each for each in needed if each not in wanted]
    for service in wanted:
        name = project.container(service)
        if verb == "up" and name not in existing:
            _docker("run", "--detach", "--name", name, *project.launch(service, []), quiet=True)
        elif name in existing and verb in {"down", "rm"}:
            _docker("rm", "--force", name, quiet=True)
        elif name in existing and verb in {"kill", "restart", "start", "stop", "up"}:
            _docker({"up": "start", "kill": "stop"}.get(verb, verb), name, quiet=True)
    for name in map(project.container, wanted):
        if verb == "logs" and name in existing:
            _docker("logs", *_switches(call, "follow"), name)
        elif verb == "up" and not (call.get("detach") or call.get("wait")):
            _docker("logs", "--follow", name)


def _switches(call: Call, *names: str) -> list[str]:
    """The switches among `names` that the call has, to pass on to `docker`."""
    return [f"--{name}" for name in names if call.get(name)]


def _enter(call: Call, project: ComposeProject, verb: str) -> None:
    """Do `exec` or `run`. Unlike those of `docker`, they keep standard input open with no `-i`."""
    service, command = call.get("service"), call.all("command")
    closed = call.reading.values("--interactive")[-1:] == [""]
    words = _switches(call, "detach")
    if not words and not closed:
        words.append("--interactive")
    words += [word for each in call.all("env") for word in ("--env", each)]
    if call.get("workdir"):
        words += ["--workdir", call.get("workdir")]
    if verb == "exec":
        exec_command(["docker", "exec", *words, project.container(service), *command], os.environ)
    if not call.get("service_ports"):
        project.services[service].pop("ports", None)
    if call.get("entrypoint"):
        project.services[service] |= {"entrypoint": call.get("entrypoint"), "command": None}
    words += _switches(call, "rm")
    exec_command(["docker", "run", *words, *project.launch(service, command)], os.environ)


def _docker(*words: str, quiet: bool = False) -> None:
    silently = ["sh", "-c", '"$@" >/dev/null', "sh"] if quiet else []
    if status := spawn([*silently, "docker", *words], os.environ):
        raise ToolError(f"`docker {words[0]}` failed for a service", status)


def _default_files(world: World) -> list[str]:
    """The nearest Compose file, from this folder up, and any override beside it."""
    folder = os.getcwd()
    while True:
        overrides = [name.replace(".", ".override.") for name in _FILES]
        main, more = (
            [f"{folder}/{name}" for name in names if os.path.exists(f"{folder}/{name}")][:1]
            for names in (_FILES, overrides)
        )
        if main:
            return main + more
        if folder in {"/", world.folder}:
            raise ToolError("no configuration file provided: not found")
        folder = os.path.dirname(folder)


def _variables(world: World, paths: list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for path in filter(os.path.isfile, map(world.to_read, paths)):
        with open(path, errors="replace") as file:
            pairs = re.findall(r"(?m)^(?:export +)?(\w+)=(.*)", file.read())
        found |= {name: value.strip().strip("'\"") for name, value in pairs}
    return found


def _read(world: World, path: str, env: dict[str, str]) -> Data:
    with open(0 if path == "-" else world.to_read(path), "rb") as file:
        try:
            # Every scalar stays text: `22:22` is two ports, and not a number in base 60.
            document = _filled(_plain(yaml.compose(file, yaml.SafeLoader)), env) or {}
        except (yaml.YAMLError, RecursionError) as error:
            raise ToolError(f"{path}: {error}") from None
    services = document.get("services", {}) if isinstance(document, dict) else None
    if not isinstance(services, dict) or not all(isinstance(s, dict) for s in services.values()):
        raise ToolError(f"{path}: `services` must map each name to a service")
    return dict(document)  # type: ignore[call-overload, no-any-return]


def _plain(node: yaml.Node | None) -> object:
    if isinstance(node, yaml.MappingNode):
        yaml.SafeLoader("").flatten_mapping(node)
        return {str(_plain(key)): _plain(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return list(map(_plain, node.value))
    return None if node is None or node.tag.endswith(":null") else node.value


def _filled(value: object, env: dict[str, str]) -> object:
    def replace(match: re.Match[str]) -> str:
        name, how, other = match[1] or match[2], match[3] or "", match[4]
        is_set = bool(env.get(name)) if how.startswith(":") else name in env
        if how.endswith("?") and not is_set:
            raise ToolError(f"required variable {name} is missing a value: {other}")
        if how.endswith("+"):
            return other if is_set else ""
        return "\0" if not name else env[name] if is_set else other or ""

    if isinstance(value, dict):
        return {key: _filled(each, env) for key, each in value.items()}
    if isinstance(value, list):
        return [_filled(each, env) for each in value]
    if isinstance(value, str):
        for _ in range(2):  # a default may hold a variable, as in `${A:-${B}}`
            value = re.sub(_VARIABLE, replace, value)
        return value.replace("\0", "$")
    return value


def _merged(service: Data, later: Data) -> Data:
    """Override a service: add to its variables, ports and mounts, and replace the rest."""
    merged = service | later
    for key in _OPTIONS.keys() & service.keys() & later.keys() - {"runtime", "working_dir"}:
        merged[key] = _listed(service[key]) + _listed(later[key])
    if "volumes" in merged:  # of two at one place, the later counts
        mounts = map(_short_form, _listed(merged["volumes"]))
        merged["volumes"] = list({each.split(":")[:2][-1]: each for each in mounts}.values())
    return merged


def _listed(value: object) -> list[object]:
    if isinstance(value, dict):
        return [name if each is None else f"{name}={each}" for name, each in value.items()]
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _short_form(item: object) -> str:
    """A volume, port, device or file of variables as one word, however the file spells it."""
    if not isinstance(item, dict):
        return str(item)
    if "path" in item:
        return str(item["path"]) if _is_true(item.get("required", "true")) else ""
    source = str(item.get("source") or item.get("published") or "")
    if item.get("type") == "bind" and not source.startswith(("/", "~", ".")):
        source = f"./{source}"
    parts = (source, item.get("target"), "ro" if source and _is_true(item.get("read_only")) else "")
    return ":".join(map(str, filter(None, parts)))


def _is_true(value: object) -> bool:
    return str(value).lower() in {"true", "yes", "on", "y"}


def _words(value: object) -> list[str]:
    if isinstance(value, list):
        return list(map(str, value))
    try:
        return shlex.split(str(value or ""))
    except ValueError as error:
        raise ToolError(f"cannot read the command `{value}`: {error}") from None
