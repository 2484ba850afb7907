"""`curl`: downloads that have a stand-in, and ports that the scenario serves."""

from __future__ import annotations

import os
import re
import sys
import time

from ...syntax.grammar.model import why_not_json
from .arguments import Call
from .network import NO_CONNECTION, request
from .world import ToolError, World

_HTTP_ERROR, _WRITE_ERROR, _READ_ERROR = 22, 23, 26
_RETRY_SECONDS = 10


def main(call: Call) -> None:
    """Fetch each URL."""
    if not call.all("url"):
        raise ToolError("no URL specified", 2)
    forms = (re.match(r'[^=]*=[@<]"?([^;,"]+)', field) for field in call.all("form"))
    for name in [form[1] for form in forms if form] + call.all("upload_file"):
        _read(call, f"@{name}")
    names = list(call.all("output"))
    for url in call.all("url"):
        status, answer = _fetch(call, url)
        if status >= 400 and (call.get("fail") or call.get("fail_with_body")):
            raise ToolError(f"The requested URL returned error: {status}", _HTTP_ERROR)
        if any(map(call.get, ("head", "include", "show_headers"))):
            answer = f"HTTP/1.1 {status}\r\n\r\n".encode() + (b"" if call.get("head") else answer)
        by_url = call.get("remote_name") or call.get("remote_name_all")
        name = names.pop(0) if names else remote_name(url) if by_url else "-"
        deliver(call.world, answer, name, call.get("output_dir"), bool(call.get("create_dirs")))
        report = re.sub(r"%\{(http|response)_code\}", str(status), call.get("write_out"))
        print(report.replace("\\n", "\n"), end="", flush=True)


def remote_name(url: str) -> str:
    """The name under which a download is saved."""
    return url.partition("?")[0].rpartition("/")[2]


def deliver(world: World, data: bytes, name: str, folder: str, make_folders: bool) -> None:
    """Write a download to a file, or for `-` to standard output."""
    if name == "-":
        sys.stdout.buffer.write(data)
        return
    try:
        path = world.to_write(os.path.join(folder, name))
        if make_folders:
            os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(path, "wb") as file:
            file.write(data)
    except OSError as error:
        raise ToolError(f"cannot write '{name}': {error.strerror}", _WRITE_ERROR) from None


def _fetch(call: Call, url: str) -> tuple[int, bytes]:
    pairs = (header.partition(":") for header in call.all("header"))
    headers = {name.lower(): value.strip() for name, _, value in pairs}
    body = _body(call)
    if body is not None and (call.get("json") or "json" in headers.get("content-type", "")):
        _check_json(body)
    posts = (body is not None or call.get("form")) and not call.get("get")
    method = call.get("request") or ("HEAD" if call.get("head") else "POST" if posts else "GET")
    patient = call.get("retry") and (call.get("retry_connrefused") or call.get("retry_all_errors"))
    deadline = time.monotonic() + (_RETRY_SECONDS if patient else 0)
    while True:
        try:
            return request(call.world, method, url, body, headers)
        except ToolError as error:
            if error.status != NO_CONNECTION or time.monotonic() >= deadline:
                raise
        time.sleep(0.05)


def _body(call: Call) -> bytes | None:
    kinds = ("data", "data_ascii", "data_binary", "data_urlencode", "json")
    parts = [_read(call, part) for kind in kinds for part in call.all(kind)]
    parts += map(os.fsencode, call.all("data_raw"))
    return b"&".join(parts) if parts else None


def _read(call: Call, part: str) -> bytes:
    if not part.startswith("@"):
        return os.fsencode(part)
    try:
        with open(0 if part == "@-" else call.world.to_read(part[1:]), "rb") as file:
            return file.read()
    except OSError as error:
        raise ToolError(f"cannot read '{part[1:]}': {error.strerror}", _READ_ERROR) from None


def _check_json(body: bytes) -> None:
    """Refuse a JSON body that does not parse. curl would send it, but no server would take it."""
    if reason := why_not_json(os.fsdecode(body)):
        raise ToolError(f"the server would refuse this request's body: {reason}", _HTTP_ERROR)
