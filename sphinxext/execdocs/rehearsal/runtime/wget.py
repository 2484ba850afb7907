"""`wget`: what `curl` can fetch, saved under its own name."""

from .arguments import Call
from .curl import deliver, remote_name
from .network import request
from .world import ToolError

_SERVER_ERROR = 8


def main(call: Call) -> None:
    """Fetch each URL."""
    body = call.get("post_data").encode() or None
    urls = list(call.all("url"))
    if listed := call.get("input_file"):
        with open(0 if listed == "-" else call.world.to_read(listed), errors="replace") as file:
            urls += file.read().split()
    elif not urls:
        raise ToolError("missing URL")
    for url in urls:
        status, answer = request(call.world, "POST" if body else "GET", url, body)
        if status >= 400:
            raise ToolError(f"{url}: ERROR {status}", _SERVER_ERROR)
        if name := call.get("output_document"):
            deliver(call.world, answer, name, "", make_folders=False)
        elif not call.get("spider"):
            name = remote_name(url) or "index.html"
            deliver(call.world, answer, name, call.get("directory_prefix"), make_folders=True)
