"""A catalog: a data file, checked, with the images and model repositories that it names."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..plan import Finding, Image, Repository
from ..plan.findings import did_you_mean
from .reader import read_data
from .values import Fields, Items, is_scalar, members_of

_WORD = (r"\S+", "one word")  # a pattern, and its description
_FORMS = {"digest": (r"[a-z0-9]+:\S+", "of the form `sha256:...`"), "name": (r"(?s).*\S.*", "text")}


class Catalog(NamedTuple):
    """A data file's content, its findings, and the images and model repositories in it."""

    data: Any
    findings: list[Finding]
    images: list[Image]
    repositories: list[Repository]


def load_catalog(path: Path, schema: Path | None = None) -> Catalog:
    """Read and check a data file. Raises InputError if it cannot be read at all."""
    document = read_data(path)
    data, findings = document.value, list(document.findings)
    if isinstance(data, Fields):
        findings += [*_check_image(data), *_check_models(data)]
    if schema:
        from .schema import violations  # jsonschema is slow to import

        findings += violations(data, str(path), schema)
    images, repositories = [], []
    for key, record in _records(data):
        tag, digest, repo = map(record.get, ("tag", "digest", "repo"))
        if isinstance(tag, str) and (digest or key in {"image", "images"}):
            digest = str(digest) if digest else None
            images.append(Image(str(tag), digest, record.source, record.line_of("tag")))
        if isinstance(repo, str) and key == "models":
            repositories.append(Repository(str(repo), record.source, record.line_of("repo")))
    return Catalog(data, findings, images, repositories)


def _records(value: object, key: str = "") -> Iterator[tuple[str, Fields]]:
    """Every record at any depth, with the key that it or its list stands under."""
    if isinstance(value, Fields):
        yield key, value
    for name, member in members_of(value):
        yield from _records(member, key if name is None else name)


def matching_files(folder: Path, pattern: str) -> list[Path]:
    """The files that a glob matches, less hidden ones, in version order: 0.9 before 0.10."""
    paths = (path for path in folder.glob(pattern) if path.is_file() and path.name[0] != ".")
    return sorted(paths, key=lambda path: (_version_key(str(path.with_suffix(""))), path))


def _version_key(text: str) -> list[str | int]:
    return [int(part) if n % 2 else part for n, part in enumerate(re.split("([0-9]+)", text))]


def _check_image(data: Fields) -> Iterator[Finding]:
    image = data.get("image")
    if not isinstance(image, Fields):
        return
    keys = ["tag"] if image.get("digest") is None else ["tag", "digest"]
    yield from _check_keys(image, "the image", keys)
    if not isinstance(image.get("components") or {}, dict):
        yield _bad_data(image, "components", "`components` must map each name to a version")


def _check_models(data: Fields) -> Iterator[Finding]:
    models = data.get("models", Items())
    if not isinstance(models, Items):
        yield _bad_data(data, "models", "`models` must be a list; start each model with `- `")
        return
    first_lines: dict[tuple[str, str], int] = {}
    for model in models:
        if not isinstance(model, Fields):
            line = getattr(model, "line", models.line)
            yield Finding(data.source, line, "bad-data", "a model needs `id`, `name` and `repo`")
            continue
        yield from _check_keys(model, "this model", ["id", "name", "repo"])
        for key in ("id", "repo"):
            if not is_scalar(model.get(key)):
                continue
            # A key that came through `<<` stands above the model that repeats it.
            value, line = (key, str(model[key])), max(model.line_of(key), model.line)
            if value in first_lines:
                message = f"the model on line {first_lines[value]} also has {key} `{model[key]}`"
                yield Finding(data.source, line, f"duplicate-{key}", message)
            first_lines.setdefault(value, line)


def _check_keys(record: Fields, what: str, keys: list[str]) -> Iterator[Finding]:
    for key in keys:
        pattern, description = _FORMS.get(key, _WORD)
        if key not in record:
            slips = (name for name in record if did_you_mean(name, [key]))
            hint = next((f"; is `{name}` a slip for it?" for name in slips), "")
            yield Finding(record.source, record.line, "missing-key", f"{what} has no `{key}`{hint}")
        elif not is_scalar(record[key]) or not re.fullmatch(pattern, str(record[key])):
            yield _bad_data(record, key, f"`{key}` must be {description}")


def _bad_data(record: Fields, key: str, message: str) -> Finding:
    return Finding(record.source, record.line_of(key), "bad-data", message)
