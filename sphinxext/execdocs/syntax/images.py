"""The one parser of image names. It takes them apart as Docker does."""

import re
from collections import namedtuple  # Stand-ins import this module, and `typing` is slow.

DOCKER_HUB = "registry-1.docker.io"
_PART = r"[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*"
_NAME = re.compile(
    r"(?:(?P<host>(?:localhost|[\w-]+(?:\.[\w-]+)+|[\w-]+(?=:))(?::\d+)?)/)?"
    rf"(?P<path>{_PART}(?:/{_PART})*)"
    r"(?::(?P<tag>\w[\w.-]{0,127}))?(?:@(?P<digest>\w+:[\da-f]+))?",
    re.ASCII,
)


class ImageName(namedtuple("ImageName", "host path tag digest")):
    """An image's name in full: `ubuntu` is `library/ubuntu:latest` on Docker Hub."""

    host: str
    path: str
    tag: str
    digest: str | None

    @property
    def repository(self) -> tuple[str, str]:
        return self.host, self.path

    @property
    def short(self) -> str:
        """The name and tag as Docker lists them."""
        if self.host == DOCKER_HUB:
            return f"{self.path.removeprefix('library/')}:{self.tag}"
        return f"{self.host}/{self.path}:{self.tag}"


def parse_image(name: str) -> ImageName | None:
    """The parts of a name, or None if no engine would accept it."""
    if not (match := _NAME.fullmatch(name)):
        return None
    host, path = match["host"], match["path"]
    if host in {None, "docker.io", "index.docker.io"}:
        host, path = DOCKER_HUB, path if "/" in path else f"library/{path}"
    return ImageName(host, path, match["tag"] or "latest", match["digest"])
