"""`pip`: checks what it is asked to install, and installs nothing."""

import os
import re

from .arguments import Call
from .world import ToolError, World

_URL = r"(\w+\+)?(https?|ssh|file|git)://\S+|git\+git@\S+"
# These need no `packaging`, which takes longer to import than the rest of a call.
_PLAIN = r"[A-Za-z0-9]+([._-][A-Za-z0-9]+)*(([=!<>]=|[<>])[0-9]+(\.[0-9]+)*)?"
_EXTRAS = r"\[[\w\s.,-]*\]$"
_ARCHIVES = (".whl", ".tar.gz", ".tar.bz2", ".tgz", ".zip")


def main(call: Call) -> None:
    """Refuse what pip would, short of asking an index."""
    if call.verbs in (["install"], ["download"], ["wheel"], ["uninstall"]):
        check_requirements(call)


def check_requirements(call: Call) -> None:
    """Check the requirements on the command line and in the files that it names."""
    world, files = call.world, call.all("r")
    wanted = call.all("package") + call.all("editable")
    if not (wanted or files or call.get("group") or call.get("requirements_from_script")):
        raise ToolError(f"You must give at least one requirement to {call.verbs[-1]}")
    for each in wanted:
        check_requirement(world, each)
    for each in call.all("editable"):
        if re.fullmatch(r"[\w-]+", each):  # a folder, though it looks like a name
            check_requirement(world, f"./{each}")
    for path in files + call.all("c"):
        _check_file(world, path, set())
    for group in call.all("group"):
        _check_group(world, group)


def check_requirement(world: World, wanted: str) -> None:
    """Refuse all but a name with any versions, a URL, an archive or a project's folder."""
    if re.fullmatch(r"[\w.-]+\.txt", wanted) and (
        "requirements" in wanted or os.path.isfile(wanted)
    ):
        raise ToolError(f"'{wanted}' is not a package; to install what it lists, put -r before it")
    if re.fullmatch(_URL, wanted) or (
        re.fullmatch(_PLAIN, wanted) and not wanted.endswith(_ARCHIVES)
    ):
        return
    name = re.sub(_EXTRAS, "", wanted.partition(";")[0].strip())
    path = world.to_read(name)
    if "://" not in name and name.endswith(_ARCHIVES):
        if not os.path.isfile(path):
            raise ToolError(f"{name}: No such file or directory")
    elif name.startswith(".") or ("/" in name and "://" not in name):
        if not any(os.path.exists(f"{path}/{file}") for file in ("pyproject.toml", "setup.py")):
            raise ToolError(f"'{wanted}' is not a folder that holds pyproject.toml or setup.py")
    elif not re.fullmatch(_URL, name):
        from packaging.requirements import InvalidRequirement, Requirement

        try:
            Requirement(wanted)
        except InvalidRequirement as error:
            reason = str(error).partition("\n")[0]
            raise ToolError(f"Invalid requirement: '{wanted}': {reason}") from None


def _check_file(world: World, name: str, seen: set[str]) -> None:
    path = os.path.realpath(world.to_read(name))
    if "://" in name or name == "-" or name.endswith((".toml", ".py", ".cfg")) or path in seen:
        return
    seen.add(path)
    import webencodings  # pip, too, goes by a byte-order mark.

    with open(path, "rb") as file:
        text, _ = webencodings.decode(file.read(), "utf-8")
    for line in re.sub(r"(?m)(^|\s)#.*", "", re.sub(r"\\\r?\n", " ", text)).splitlines():
        if other := re.match(r"\s*(?:-[rc]|--requirement|--constraint)[ =]*(\S+)", line):
            folder = "" if "://" in other[1] else os.path.dirname(name)
            _check_file(world, os.path.join(folder, other[1]), seen)
        elif (wanted := re.split(r"(?:^|\s)-", line)[0].strip()) and "${" not in wanted:
            try:
                check_requirement(world, wanted)
            except ToolError as error:
                raise ToolError(f"{error} (in {name})") from None


def _check_group(world: World, group: str) -> None:
    path, _, name = group.rpartition(":")
    with open(world.to_read(path or "pyproject.toml"), errors="replace") as file:
        text = file.read()
    table = "".join(re.findall(r"(?ms)^\[dependency-groups\](.*?)(?:^\[|\Z)", text))
    groups = re.findall(r"""(?m)^["']?([\w.-]+)["']?\s*=""", table)
    # A stand-in's pyproject.toml is often empty, and then nothing is known against the group.
    if text.strip() and _normal(name) not in map(_normal, groups):
        raise ToolError(f"the dependency group '{name}' is not in {path or 'pyproject.toml'}")


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
