"""`hf download`: lays a repository out as the Hub's client does, with files that are empty."""

import os
import re

from .arguments import Call
from .files import write_files
from .world import ToolError, matches

_REPO_ID = r"(?!.*(--|\.\.|\.git$))(\w([\w.-]*\w)?/)?\w([\w.-]{0,94}\w)?"
# For a repository with no stand-in.
_USUAL_FILES = {
    "model": "README.md config.json generation_config.json model.safetensors tokenizer.json "
    "tokenizer_config.json",
    "dataset": "README.md",
    "space": "README.md",
}
_COMMIT = "0" * 40


def main(call: Call) -> None:
    """Write the files, and print the folder, or the one file that was asked for."""
    if call.verbs != ["download"]:
        return
    repo, kind, named = _wanted(call)
    folder = _folder(call, repo, kind)
    files = _chosen(call, _files(call, repo, kind, named), named)
    if not call.get("dry_run"):
        os.makedirs(folder, exist_ok=True)
        write_files(call.world.setup, folder, files)
        print(os.path.join(folder, *named) if len(named) == 1 and named[0] in files else folder)


def _wanted(call: Call) -> tuple[str, str, list[str]]:
    """The repository, its type, and the files or folders that are named."""
    repo, kind, named = call.get("repo_id"), call.get("repo_type") or "model", call.all("filenames")
    if uri := re.fullmatch(
        r"hf://(?:(model|dataset|space)s/)?([^/]+/[^/@]+)(?:@[^/]+)?/?(.*)", repo
    ):
        repo, kind, named = uri[2], uri[1] or "model", [uri[3]] if uri[3] else named
    if not re.fullmatch(_REPO_ID, repo):
        raise ToolError(f"'{repo}' is not a repository's id, such as 'namespace/name'")
    if any(name.startswith("/") or ".." in name.split("/") for name in named):
        raise ToolError(f"'{' '.join(named)}' is not in the repository")
    if named and (call.get("include") or call.get("exclude")):
        # The real one only warns, and then fetches something else than the page meant.
        message = "--include and --exclude are ignored, since files are named too"
        raise ToolError(f"{message} ({' '.join(named)}); give each pattern its own option")
    return repo, kind, named


def _folder(call: Call, repo: str, kind: str) -> str:
    world, env = call.world, os.environ.get
    if call.get("local_dir"):
        if call.get("cache_dir") and call.spec["grammar"] == "hf":
            raise ToolError("Cannot use both `--local-dir` and `--cache-dir` at the same time")
        return os.path.abspath(world.to_write(os.path.expanduser(call.get("local_dir"))))
    home = env("HF_HOME") or f"{env('XDG_CACHE_HOME') or '~/.cache'}/huggingface"
    chosen = call.get("cache_dir") or env("HF_HUB_CACHE") or env("HUGGINGFACE_HUB_CACHE")
    cache = os.path.expanduser(chosen or f"{home}/hub")
    folder = os.path.abspath(world.to_write(f"{cache}/{kind}s--{repo.replace('/', '--')}"))
    revision = call.get("revision") or "main"
    if re.fullmatch(r"[0-9a-f]{40}", revision):
        return f"{folder}/snapshots/{revision}"
    if not call.get("dry_run") and ".." not in revision:
        write_files(world.setup, folder, {f"refs/{revision}": _COMMIT})
    return f"{folder}/snapshots/{_COMMIT}"


def _files(call: Call, repo: str, kind: str, named: list[str]) -> dict[str, str]:
    place = f"huggingface.co/{'' if kind == 'model' else kind + 's/'}{repo}"
    standin = call.world.standin_for("repository", place, lambda each: each["at"] == place.lower())
    if revisions := standin.get("revisions"):
        wanted = call.get("revision") or next(iter(revisions))
        known = [name for name in revisions if wanted.startswith(name) or name.startswith(wanted)]
        if not known:
            raise ToolError(f"Revision not found: {wanted}")
        return dict(revisions[known[0]])
    names = _USUAL_FILES.get(kind, "").split() + [name for name in named if "*" not in name]
    return {name: "{}" if name.endswith(".json") else "" for name in names}


def _chosen(call: Call, files: dict[str, str], named: list[str]) -> dict[str, str]:
    def globs(patterns: list[str]) -> list[str]:
        return [f"{pattern}*" if pattern.endswith("/") else pattern for pattern in patterns]

    wanted, unwanted = globs(named or call.all("include") or ["*"]), globs(call.all("exclude"))
    if len(named) == 1 and not named[0].endswith("/") and named[0] not in files:
        raise ToolError(f"File not found in the repository: {named[0]}")
    chosen = (name for name in files if matches(name, wanted) and not matches(name, unwanted))
    return {name: files[name] for name in chosen}
