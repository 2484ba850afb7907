"""A container's share of the GPUs. Kept light: the engine wrapper imports it at every call."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..syntax.docker import Option

_RENDER_FOLDER = "/dev/dri"
_COMPUTE_NODE = "/dev/kfd"
_CDI_KIND = "amd.com/gpu="
_TOOLKIT_VARIABLE = "AMD_VISIBLE_DEVICES"
_RUNTIME_VARIABLE = "ROCR_VISIBLE_DEVICES"
_REACHES_GPUS = re.compile(r"\s*(a|c +(\*|226):)")  # a cgroup rule for all devices, or for graphics
# What --privileged grants, less the host's devices and a writable /sys.
_PRIVILEGES = (
    Option("--cap-add", "ALL"),
    Option("--security-opt", "seccomp=unconfined"),
    Option("--security-opt", "apparmor=unconfined"),
    Option("--security-opt", "label=disable"),
)


class LeaseError(Exception):
    """A launch asks for GPUs that its scenario does not hold. The message has the remedy."""


class Share(NamedTuple):
    """The render nodes of a scenario's GPUs, and how many other GPUs the host has."""

    leased: Sequence[str] = ()
    others: int = 0

    @property
    def whole_node(self) -> str:
        """The advice to ask for every GPU, for the end of a refusal."""
        return f"ask for the whole node with `:requires: gpus={len(self.leased) + self.others}`"

    def confine(self, options: Sequence[Option]) -> list[Option]:
        """The options of a `run` or `create`, changed to reach the leased GPUs and no others."""
        confined: list[Option] = []
        for option in options:
            for each in self._confined(option):
                # Two options may stand for the same GPU, and an engine refuses a device twice.
                if each.name != "--device" or each not in confined:
                    confined.append(each)
        return confined

    def _confined(self, option: Option) -> list[Option]:
        name, value = option.name, option.value or ""
        if name == "--device" and _source(value) == _RENDER_FOLDER:
            return [Option(name, node) for node in self.leased]
        if name in {"-e", "--env"} and _holds_host_numbers(value):
            return []  # in the container, the leased GPUs are numbered from 0
        return self._without_others(option) if self.others else [option]

    def _without_others(self, option: Option) -> list[Option]:
        """What replaces the option on a host that has GPUs outside the lease."""
        name, value = option.name, option.value or ""
        match name:
            case "--privileged" if value.lower() not in {"false", "f", "0"}:
                return [*_PRIVILEGES, *self._devices("all", option)]
            case "--device" if value.startswith(_CDI_KIND):
                return self._devices(value.removeprefix(_CDI_KIND), option)
            case "--device":
                self._refuse_foreign(_source(value), option)
            case "--device-cgroup-rule" if _REACHES_GPUS.match(value):
                raise self._error(option)
            case "--gpus":
                return self._devices(_requested(value), option)
            case "-e" | "--env" if value.partition("=")[0] == _TOOLKIT_VARIABLE:
                listing = value.partition("=")[2] if "=" in value else os.environ.get(value, "")
                return self._devices(listing, option)
            case "--env-file" if _sets_toolkit_variable(value):
                raise self._error(option, f"move {_TOOLKIT_VARIABLE} to `-e`")
            case "--runtime" if value == "amd":
                return []  # it would also obey a variable that the image sets
            case "-v" | "--volume" | "--mount":
                return self._mounts(option)
        return [option]

    def _devices(self, listing: str, option: Option) -> list[Option]:
        """The `--device` options for `all` or a list such as `0,2-3`, counted within the lease."""
        nodes: list[str] = []
        for entry in filter(None, listing.lower().replace(" ", "").split(",")):
            span = re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", entry)
            if entry == "all":
                nodes += self.leased
            elif span and int(span[2] or span[1]) < len(self.leased):
                nodes += self.leased[int(span[1]) : int(span[2] or span[1]) + 1]
            elif entry not in {"none", "void"}:
                raise self._error(option, "write `all`, which then means the leased GPUs")
        return [Option("--device", node) for node in nodes and [_COMPUTE_NODE, *nodes]]

    def _mounts(self, option: Option) -> list[Option]:
        """Narrow a mount of /dev/dri to the leased nodes. `--device` would grant more access."""
        value = option.value or ""
        if option.name == "--mount":
            fields = dict(field.partition("=")[::2] for field in value.split(","))
            source = fields.get("source") or fields.get("src") or ""
            target = fields.get("target") or fields.get("destination") or fields.get("dst")
            mode = []
        else:
            source, _, rest = value.partition(":")
            target, *mode = rest.split(":")
        if _source(source) != _RENDER_FOLDER or not target:
            self._refuse_foreign(_source(source), option)
            return [option]
        places = [(node, f"{target.rstrip('/')}/{_base(node)}") for node in self.leased]
        return [Option("--volume", ":".join([*place, *mode])) for place in places]

    def _refuse_foreign(self, path: str, option: Option) -> None:
        is_graphics = path == "/dev" or path.startswith(f"{_RENDER_FOLDER}/")
        if is_graphics and path not in self.leased:
            raise self._error(option)

    def _error(
        self,
        option: Option,
        remedy: str = f"write `--device {_RENDER_FOLDER}`, which then means the leased GPUs",
    ) -> LeaseError:
        held = ", ".join(map(_base, self.leased)) or "none"
        return LeaseError(
            f"`{option.name} {option.value}` reaches GPUs outside this scenario's lease ({held}); "
            f"{remedy}, or {self.whole_node}"
        )


def _source(value: str) -> str:
    """The host's side of `HOST:CONTAINER:MODE`, with links such as `by-path` followed."""
    path = value.partition(":")[0]
    return os.path.realpath(path) if path.startswith("/") else path


def _base(node: str) -> str:
    return node.rpartition("/")[2]


def _holds_host_numbers(setting: str) -> bool:
    """Whether the value of an `-e` passes on the host's own list of GPUs."""
    inherited = f"{_RUNTIME_VARIABLE}={os.environ.get(_RUNTIME_VARIABLE)}"
    return setting in {_RUNTIME_VARIABLE, inherited}


def _requested(request: str) -> str:
    """The value of `--gpus`, which is `all`, a count or `device=LIST`, as a list."""
    request = request.replace('"', "").replace("'", "")
    if named := re.search(r"\bdevice=(.*?)(?=,\w+=|$)", request):
        return named[1]
    count = re.search(r"(?:^|\bcount=)(\d+)(?:,|$)", request)
    if not count:
        return "all"
    return f"0-{int(count[1]) - 1}" if int(count[1]) else "none"


def _sets_toolkit_variable(env_file: str) -> bool:
    # Reading a pipe, such as <(env), would leave nothing for the engine.
    if not (os.path.isfile(env_file) and os.access(env_file, os.R_OK)):  # noqa: PTH113
        return False
    with open(env_file, errors="replace") as lines:  # noqa: PTH123 (pathlib is slow to import)
        return any(line.partition("=")[0].strip() == _TOOLKIT_VARIABLE for line in lines)
