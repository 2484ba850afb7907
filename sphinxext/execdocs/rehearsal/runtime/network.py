"""Ports and downloads. A served port is a locked file, so parallel scenarios never collide."""

from __future__ import annotations

import marshal
import os
import re
import sys

from .files import contents
from .world import HOW_TO_ADD, ToolError, World, hold, is_held, load, matches, survey_goes_past

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .world import Data

_URL = r"(?:(\w+)://)?(?:[^/@]*@)?([\w.-]+|\[[\w:]+\])(?::(\d{1,5}))?([/?#]\S*)?"
_LOOPBACK = ("localhost", "127.0.0.1", "0.0.0.0", "[::1]")
# As curl numbers them.
BAD_URL, NO_HOST, NO_CONNECTION = 3, 6, 7


def serve(world: World, port: str, routes: dict[str, str]) -> None:
    """Hold the port, and any that publish it, until stopped."""
    import signal

    if not re.fullmatch(r"\d{1,5}", port) or int(port) > 65535:
        raise ToolError(f"'{port}' is not a port", 2)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    published = world.container["ports"].items() if world.container else ()
    outside = [_port_file(world, "host", outer) for outer, inner in published if inner == port]
    for path in {_port_file(world, _network(world), port), *outside}:
        descriptor = hold(path)
        if descriptor is None:
            raise ToolError(f"port {port}: Address already in use")
        os.ftruncate(descriptor, 0)
        os.write(descriptor, marshal.dumps(routes))
    while True:
        signal.pause()


def connect(world: World, url: str) -> None:
    """Fail unless the port is served and, whatever the method, the path."""
    status, _ = request(world, "GET", url)
    if status == 404 and _split(url)[2] != "/":
        raise ToolError(f"{url}: 404 Not Found")


def request(
    world: World, method: str, url: str, body: bytes | None = None, headers: Data | None = None
) -> tuple[int, bytes]:
    """The status and body of the answer."""
    host, port, target = _split(url)
    network = _network(world) if host in _LOOPBACK else _peer(world, host)
    if not network:
        return 200, _download(world, url)
    path = _port_file(world, network, port)
    if is_held(path) and os.path.getsize(path):
        return _route(load(path), method, target.partition("?")[0])
    from . import loopback

    if answer := loopback.request(world, int(port), method, target, body, headers or {}):
        return answer
    raise ToolError(f"Failed to connect to {host} port {port}: Connection refused", NO_CONNECTION)


def _split(url: str) -> tuple[str, str, str]:
    parts = re.fullmatch(_URL, url)
    if not parts or parts[1] not in {None, "http", "https"} or int(parts[3] or 0) > 65535:
        raise ToolError(f"'{url}' is not a URL that can be fetched", BAD_URL)
    return parts[2], parts[3] or ("443" if parts[1] == "https" else "80"), parts[4] or "/"


def _network(world: World) -> str:
    return str(world.container["network"]) if world.container else "host"


def _peer(world: World, name: str) -> str | None:
    """The network of the container with this host name, if the caller's container can reach it."""
    from .containers import records

    if not (own := world.container):
        return None
    if name in {"host.docker.internal", "host.containers.internal"}:
        return "host"
    for peer in records(world):
        shared = set(own["networks"]).intersection(peer["networks"]) - {"bridge", "host", "none"}
        if name in (peer["name"], *peer["aliases"]) and (shared or name in own["links"]):
            return str(peer["network"])
    return None


def _port_file(world: World, network: str, port: str) -> str:
    return f"{world.state}/ports/{network}-{int(port)}"


def _route(routes: dict[str, str], method: str, path: str) -> tuple[int, bytes]:
    status = 404
    for route, body in routes.items():
        allowed, _, glob = route.partition(" ")
        if matches(path, [glob]):
            if allowed == method or (allowed, method) == ("GET", "HEAD"):
                return 200, body.encode()
            status = 405
    return status, b""


def _download(world: World, url: str) -> bytes:
    if spec := world.standin_for("download", url, lambda each: matches(url, each["download"])):
        if "files" not in spec:
            return str(spec.get("text", "")).encode()
        data, parts = _archive(world, spec["files"]), len(spec["download"])
        index = next(n for n, glob in enumerate(spec["download"]) if matches(url, [glob]))
        return data[len(data) * index // parts : len(data) * (index + 1) // parts]
    if survey_goes_past("download", url):
        return _archive(world, {}) if url.endswith((".tar.gz", ".tgz")) else b""
    message = f"a rehearsal cannot reach {url}. If it is right, add a `download` stand-in"
    raise ToolError(f"{message}: {HOW_TO_ADD}", NO_HOST)


def _archive(world: World, files: Data) -> bytes:
    """The files as a .tar.gz. It is the same on every call, so its parts fit together."""
    import gzip
    import io
    import tarfile

    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, entry in files.items():
            member = tarfile.TarInfo(name)
            data, member.mode = contents(world.setup, entry)
            member.size, member.mtime = len(data), 10**9
            if name.endswith("/"):
                member.type, member.mode, member.size = tarfile.DIRTYPE, 0o755, 0
            archive.addfile(member, io.BytesIO(data))
    return gzip.compress(buffer.getvalue(), mtime=0)
