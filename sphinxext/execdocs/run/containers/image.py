"""`--image`: a new container for each scenario, with nothing of the host in it."""

import json
import os
import shlex
import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from ...hosts.abilities import engine_error
from ...plan import Finding, InputError
from ...syntax.docker import ENGINES
from ...syntax.images import parse_image
from ..workspace import Workspace, private_folder
from .engine import LABEL, Engine, note_label

# What a proxy or a package mirror requires. They are passed in under either case.
_NETWORK_VARIABLES = """
    ALL_PROXY FTP_PROXY HTTP_PROXY HTTPS_PROXY NO_PROXY CONDA_CHANNEL_ALIAS GOPROXY HF_ENDPOINT
    HF_HUB_DISABLE_XET HF_HUB_DOWNLOAD_TIMEOUT HF_HUB_ETAG_TIMEOUT NPM_CONFIG_REGISTRY
    PIP_DEFAULT_TIMEOUT PIP_EXTRA_INDEX_URL PIP_INDEX_URL PIP_TRUSTED_HOST UV_DEFAULT_INDEX
    UV_EXTRA_INDEX_URL UV_HTTP_TIMEOUT UV_INDEX UV_INDEX_URL
""".split()
# Each names a file of certificates, which is passed in read-only.
_CERTIFICATE_VARIABLES = """
    CARGO_HTTP_CAINFO CONDA_SSL_VERIFY CURL_CA_BUNDLE GIT_SSL_CAINFO NODE_EXTRA_CA_CERTS PIP_CERT
    REQUESTS_CA_BUNDLE SSL_CERT_FILE
""".split()
_LOOPBACK = ("//localhost", "@localhost", "//127.", "@127.", "[::1]")


class CleanMachine:
    """Makes containers of one image. Raises InputError if they could not run a scenario."""

    def __init__(self, name: str, announce: Callable[[str], None]) -> None:
        self.name = name
        if not parse_image(name):
            raise self._error(f"`{name}` is not an image's name, such as `ubuntu:24.04`")
        try:
            given = shlex.split(os.environ.get("EXECDOCS_IMAGE_OPTIONS", ""))
        except ValueError as error:
            raise self._error(f"cannot read EXECDOCS_IMAGE_OPTIONS: {error}") from None
        self.has_options = bool(given)
        self._engine, self.id = self._find() or self._pull(announce)
        self._options = ["--user=0", "--entrypoint=bash", *_network_options(given), *given]
        self._commands: dict[str, bool] = {"sudo": True}
        has_bash = private_folder() / f"has-bash-{self.id.rpartition(':')[2]}"
        if not has_bash.exists():
            trial = self._engine.call("run", "--rm", *self._options, self.id, "-c", ":")
            if trial.returncode:
                raise self._error(
                    "bash does not start in this image, and the steps need it; if it has none, "
                    f"build one that adds it. The engine says: {trial.stderr.strip()}"
                )
            has_bash.touch()

    def has_command(self, name: str) -> bool:
        """Whether a new container's shell finds it."""
        if name not in self._commands:
            self._commands[name] = self._holds(f"command -v {shlex.quote(name)}")
        return self._commands[name]

    @cached_property
    def shares_ports(self) -> bool:
        """Whether its containers are on the host's own network."""
        own = Path("/proc/self/ns/net").readlink()
        return not self._holds(f"[[ $(readlink /proc/self/ns/net || echo '{own}') != '{own}' ]]")

    def create(
        self, workspace: Workspace, variables: Sequence[str], render_nodes: Sequence[str]
    ) -> list[str]:
        """Make the scenario's container, with a copy of its folder. Returns what starts it."""
        engine, label = self._engine, f"{LABEL}={workspace.run_id}"
        name = f"execdocs-{workspace.run_id}"
        options = [f"--name={name}", f"--label={label}", "--interactive", "--stop-timeout=0"]
        # The engine's own log would hold the output with no secret masked.
        options += ["--log-driver=none", "--shm-size=16g", *(f"--env={each}" for each in variables)]
        if render_nodes:
            options += [f"--device={node}" for node in ("/dev/kfd", *render_nodes)]
        setup, sudo = (Path(__file__).with_name(f).read_text() for f in ("image.sh", "sudo.sh"))
        command = ("-c", setup, "bash", sudo, " ".join(variables))
        note_label(workspace.machine, engine, label)
        self._call("create", *options, *self._options, self.id, *command)
        if any(workspace.work.iterdir()):
            self._copy_in(workspace.work, name)
        return [*engine.command, "start", "--attach", "--interactive", name]

    def _copy_in(self, work: Path, container: str) -> None:
        """Copy the scenario's files in, unless that would write through a mount of the user's."""
        mounts = json.loads(self._call("inspect", "--format={{json .Mounts}}", container))
        for place in (Path(each["Destination"]) for each in mounts or () if each["Type"] == "bind"):
            if place.is_relative_to("/work") and (work / place.relative_to("/work")).exists():
                raise self._error(
                    f"the scenario's files would overwrite what is mounted at {place}; "
                    "mount that somewhere else"
                )
        self._call("cp", f"{work}/.", f"{container}:/work")

    def _call(self, *arguments: str) -> str:
        call = self._engine.call(*arguments, timeout=None)
        if call.returncode:
            raise self._error(f"cannot make a container: {call.stderr.strip()}")
        return call.stdout

    def _find(self) -> tuple[Engine, str] | None:
        for path in filter(None, map(shutil.which, ENGINES)):
            engine = Engine((path,))
            if id := engine.ask("image", "inspect", "--format={{.Id}}", self.name):
                return engine, id
        return None

    def _pull(self, announce: Callable[[str], None]) -> tuple[Engine, str]:
        errors = {name: engine_error(name) for name in ENGINES}
        working = [name for name, error in errors.items() if not error]
        if not working:
            reasons = "; ".join(f"{name}: {error}" for name, error in errors.items())
            raise self._error(f"running in an image needs Docker or podman ({reasons})")
        announce(f"pulling {self.name}")
        pull = Engine((working[0],)).call("pull", "--quiet", self.name, timeout=None)
        if found := self._find():
            return found
        raise self._error(f"{working[0]} cannot pull it: {pull.stderr.strip()}")

    def _holds(self, test: str) -> bool:
        """Whether the test passes in a new container, once `.bashrc` has set its PATH."""
        return not self._engine.call("run", "--rm", *self._options, self.id, "-ic", test).returncode

    def _error(self, message: str) -> InputError:
        return InputError(Finding(self.name or "--image", 0, "image", message))


def _network_options(given: Sequence[str]) -> Iterator[str]:
    """What a container needs to use this host's proxy or mirror. `given` are the user's options."""
    # A variable is given by name alone, so that no value shows in the list of processes.
    passed = {name: os.environ[name] for name in os.environ if name.upper() in _NETWORK_VARIABLES}
    yield from (f"--env={name}" for name in passed)
    addresses = " ".join(value for name, value in passed.items() if name.upper() != "NO_PROXY")
    has_choice = any(option.startswith("--net") for option in given)
    if any(mark in addresses for mark in _LOOPBACK) and not has_choice:
        yield "--network=host"
    places: dict[Path, str] = {}
    for name in _CERTIFICATE_VARIABLES:
        if (file := Path(os.environ.get(name, "")).resolve()).is_file():
            place = places.setdefault(file, f"/etc/execdocs/certificates-{len(places)}.pem")
            yield f"--env={name}={place}"
    yield from (f"--volume={file}:{place}:ro" for file, place in places.items())
