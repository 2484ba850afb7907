"""Compose talks to the engine itself, so its services can be checked but not rewritten."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...hosts.share import LeaseError, Share
from ...syntax.docker import Launch, Option
from .engine import Engine, IsolationError

LABEL = "com.docker.compose.project"  # on all that it makes
_STARTING = {"create", "run", "scale", "up", "watch"}


def checked_project(program: Engine, launch: Launch, share: Share) -> str:
    """The project's name. Raises LeaseError if it would start a service outside the lease."""
    options = Launch(launch.options, []).words()
    config = program.call(*options, "--profile=*", "config", "--format=json")
    model = {} if config.returncode else json.loads(config.stdout)
    if share.others and launch.target in _STARTING:
        if not model:
            raise IsolationError(f"cannot tell which GPUs the services use: {config.stderr}")
        for name, service in model.get("services", {}).items():
            for option in _as_options(service):
                if share.confine([option]) != [option]:
                    raise LeaseError(
                        f"Compose cannot hold the service `{name}` to this scenario's GPUs; "
                        f"{share.whole_node}"
                    )
    names = [*launch.values("-p", "--project-name")[-1:], model.get("name")]
    names += [os.environ.get("COMPOSE_PROJECT_NAME"), Path.cwd().name.lower().replace(".", "")]
    return str(next(filter(None, names), "root"))


def _as_options(service: dict[str, Any]) -> Iterator[Option]:
    """The options of `docker run` for those of a service's settings that can reach a GPU."""
    reserved = service.get("deploy", {}).get("resources", {}).get("reservations", {})
    if service.get("privileged"):
        yield Option("--privileged", None)
    if service.get("gpus") or reserved.get("devices"):
        yield Option("--gpus", "all")
    yield Option("--runtime", service.get("runtime"))
    for device in service.get("devices", ()):
        yield Option("--device", device if isinstance(device, str) else device["source"])
    for rule in service.get("device_cgroup_rules", ()):
        yield Option("--device-cgroup-rule", rule)
    for name, value in service.get("environment", {}).items():
        yield Option("--env", f"{name}={value}")
