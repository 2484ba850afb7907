"""What an engine says of its containers and images: `ps`, `inspect`, `images` and `port`."""

from __future__ import annotations

import re

from .containers import exists, exit_status, find, has_run, is_running, records
from .resources import image_name, names
from .world import ToolError, note_unchecked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .arguments import Call
    from .world import Data

_TABLE = (
    r"table {{.ID}}\t{{.Image}}\t{{.Command}}\t{{.RunningFor}}\t{{.Status}}\t{{.Ports}}\t{{.Names}}"
)
_HEADINGS = {"ID": "CONTAINER ID", "RunningFor": "CREATED", "CreatedAt": "CREATED AT"}
_ACTION = r"\{\{-?\s*(.*?)\s*-?\}\}"
_FIELD = r"(json +)?(\.|(?:\.\w+)+)"


def ps(call: Call) -> None:
    """List containers, the newest first. Filters of one key are alternatives."""
    filters: dict[str, list[str]] = {}
    for text in call.all("filter"):
        key, equals, value = text.partition("=")
        if not equals:
            raise ToolError("bad format of filter (expected name=value)")
        filters.setdefault(key, []).append(value)
    count = 1 if call.get("latest") else int(call.get("last") or 0)
    everything = call.get("all") or count > 0 or "status" in filters
    chosen = [
        _row(record, 64 if call.get("no_trunc") else 12)
        for record in reversed(records(call.world))
        if everything or is_running(record)
        if all(any(passes(record, key, each) for each in filters[key]) for key in filters)
    ]
    template = "{{.ID}}" if call.get("quiet") else call.get("format")
    fields = _row(None, 0).keys()
    for field in re.findall(r"\{\{\s*\.(\w+)\s*\}\}", template if call.name != "podman" else ""):
        if field not in fields:
            raise ToolError(f"failed to execute template: can't evaluate field {field}")
    _print(call, _TABLE if template in {"", "table"} else template, chosen[: count or None])


def passes(record: Data, key: str, value: str) -> bool:
    """Whether a container meets one `--filter`. A key that is not known here lets all through."""
    if key == "label":
        return any(value in (label, label.partition("=")[0]) for label in record["labels"])
    if key == "status":
        return value == _state(record)
    if key == "ancestor":
        return bool(image_name(value) == record["image"])
    if key == "name":
        try:
            return any(re.search(value, slash + record["name"]) for slash in ("", "/"))
        except re.error:
            return False
    return key != "id" or bool(record["id"].startswith(value))


def _state(record: Data) -> str:
    return "running" if is_running(record) else "exited" if has_run(record) else "created"


def _row(record: Data | None, width: int) -> Data:
    """The fields of `ps`. Those that a rehearsal cannot know are empty."""
    unknown = "CreatedAt LocalVolumes Mounts Platform RunningFor Size".split()
    known = "Command ID Image Labels Names Networks Ports State Status".split()
    if not record:
        return dict.fromkeys(unknown + known, "")
    state = _state(record)
    ended = f"Exited ({exit_status(record)}) 1 second ago" if state == "exited" else "Created"
    ports = (f"0.0.0.0:{outer}->{inner}/tcp" for outer, inner in record["ports"].items())
    return dict.fromkeys(unknown, "") | {
        "Command": f'"{" ".join(record["command"])}"',
        "ID": record["id"][:width],
        "Image": record["reference"],
        "Labels": ",".join(record["labels"]),
        "Names": record["name"],
        "Networks": ",".join(record["networks"]),
        "Ports": ", ".join(ports) if state == "running" else "",
        "State": state,
        "Status": "Up 1 second" if state == "running" else ended,
    }


def images(call: Call) -> None:
    """List those that the page has pulled, built or run."""
    wanted, rows = call.get("repository"), []
    for name in names(call.world, "images"):
        repository, _, tag = name.rpartition(":")
        if wanted in {"", repository, name}:
            rows.append({"Repository": repository, "Tag": tag, "ID": name, "Size": ""})
    table = r"table {{.Repository}}\t{{.Tag}}"
    _print(call, "{{.ID}}" if call.get("quiet") else call.get("format") or table, rows)


def ports(call: Call) -> None:
    """List the ports that a container publishes, or the address of one."""
    record, wanted = find(call.world, call.get("container")), call.get("words").partition("/")[0]
    pairs = [pair for pair in record["ports"].items() if wanted in {"", pair[1]}]
    if wanted and not pairs:
        raise ToolError(f"no public port '{wanted}' published for {record['name']}")
    for outer, inner in pairs:
        print(f"0.0.0.0:{outer}" if wanted else f"{inner}/tcp -> 0.0.0.0:{outer}")


def inspect(call: Call) -> None:
    """Describe containers and images."""
    found = []
    for name in call.all("name"):
        if call.verbs[0] != "image" and exists(call.world, name):
            found.append(_details(find(call.world, name)))
        elif call.verbs[0] != "container" and _is_image(call, name):
            found.append({"Id": f"sha256:{'0' * 64}", "RepoTags": [image_name(name)]})
        elif name in names(call.world, "networks") + names(call.world, "volumes"):
            found.append({"Name": name})
        else:
            raise ToolError(f"No such object: {name}")
    if call.get("format") in {"", "json"}:
        print(_json(found))
    else:
        _print(call, call.get("format"), found)


def _is_image(call: Call, name: str) -> bool:
    plainly = call.verbs[0] == "image" or re.search("[:/]", name)
    return bool(plainly) or f"{name}:latest" in names(call.world, "images")


def _details(record: Data) -> Data:
    state = _state(record)
    return {
        "Id": record["id"],
        "Name": f"/{record['name']}",
        "State": {
            "Status": state,
            "Running": state == "running",
            "ExitCode": exit_status(record) if state == "exited" else 0,
            "Health": {"Status": "healthy" if state == "running" else "unhealthy"},
        },
        "Image": record["image"],
        "Config": {
            "Hostname": record["hostname"],
            "Image": record["reference"],
            "Env": [f"{name}={value}" for name, value in record["env"].items()],
            "WorkingDir": record["workdir"],
        },
        "HostConfig": {
            "AutoRemove": record["rm"],
            "RestartPolicy": {"Name": record["restart"].partition(":")[0]},
        },
    }


def _print(call: Call, template: str, rows: list[Data]) -> None:
    """Fill a Go template in for each row. One that does more than name fields is unchecked."""

    def value(action: re.Match[str], row: Data) -> str:
        field = re.fullmatch(_FIELD, action[1])
        found: object = row if field else None
        for key in field[2].split(".") if field else ():
            found = found if not key else found.get(key) if isinstance(found, dict) else None
        if field and found is not None:
            return found if isinstance(found, str) and not field[1] else _json(found)
        note_unchecked("words", " ".join([call.name, *call.words]))
        return ""

    is_table, text = template.startswith("table"), template.removeprefix("table").lstrip(" ")
    text = "{{json .}}" if text == "json" else text.replace("\\n", "\n").replace("\\t", "\t")
    if is_table:
        text = text.replace("\t", "   ")
        print(re.sub(r"\{\{\s*\.(\w+)\s*\}\}", lambda m: _HEADINGS.get(m[1], m[1].upper()), text))
    for row in rows:
        print(re.sub(_ACTION, lambda action, row=row: value(action, row), text))  # type: ignore[misc]


def _json(value: object) -> str:
    import json

    return json.dumps(value, separators=(",", ":"))
