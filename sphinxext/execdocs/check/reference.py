"""The name of a container image, taken apart as Docker does it."""

import re
from typing import NamedTuple

DOCKER_HUB = "registry-1.docker.io"
_REFERENCE = re.compile(
    r"(?:(?P<host>(?:localhost|[\w-]+(?:\.[\w-]+)+|[\w-]+(?=:))(?::\d+)?)/)?"
    r"(?P<path>[a-z\d][a-z\d._-]*(?:/[a-z\d][a-z\d._-]*)*)"
    r"(?::(?P<tag>\w[\w.-]{0,127}))?(?:@(?P<digest>\w+:[\da-f]+))?",
    re.ASCII,
)


class Reference(NamedTuple):
    host: str
    path: str
    tag: str
    digest: str | None

    @property
    def repository(self) -> tuple[str, str]:
        return self.host, self.path


def parse_reference(name: str) -> Reference | None:
    if not (match := _REFERENCE.fullmatch(name)):
        return None
    host, path = match["host"], match["path"]
    if host in {None, "docker.io", "index.docker.io"}:
        host, path = DOCKER_HUB, path if "/" in path else f"library/{path}"
    return Reference(host, path, match["tag"] or "latest", match["digest"])
