"""Reach a real server that the page itself started, such as `python3 -m http.server`."""

from __future__ import annotations

import os
import socket

from .processes import marked
from .world import STAGE, World

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .world import Data


def request(
    world: World, port: int, method: str, target: str, body: bytes | None, headers: Data
) -> tuple[int, bytes] | None:
    """The status and body of the answer, or None if no server of the page's is listening."""
    # With no sandbox the loopback is the machine's, and a stranger's server is left alone.
    if not world.setup["sandboxed"] and not _is_the_pages(world, port):
        return None
    try:
        opened = socket.create_connection(("localhost", port))
    except OSError:
        return None
    import http.client  # It is slow to import, and most calls only wait for a stand-in's port.

    connection = http.client.HTTPConnection("localhost", port)
    connection.sock = opened
    try:
        connection.request(method, target, body, headers)
        response = connection.getresponse()
        return response.status, response.read()
    except (OSError, ValueError, http.client.HTTPException):
        return None
    finally:
        connection.close()


def _is_the_pages(world: World, port: int) -> bool:
    listeners = _listeners(port)
    return bool(listeners) and listeners <= _own_sockets(world)


def _listeners(port: int) -> set[str]:
    rows: list[list[str]] = []
    for table in filter(os.path.exists, ("/proc/net/tcp", "/proc/net/tcp6")):
        with open(table) as file:
            rows += map(str.split, file)
    listening = (row for row in rows if row[3] == "0A" and row[1].endswith(f":{port:04X}"))
    return {f"socket:[{row[9]}]" for row in listening}


def _own_sockets(world: World) -> set[str]:
    sockets: set[str] = set()
    for process in marked(STAGE, world.folder):
        try:
            sockets.update(os.readlink(each) for each in os.scandir(f"/proc/{process}/fd"))
        except OSError:
            continue  # it has ended
    return sockets
