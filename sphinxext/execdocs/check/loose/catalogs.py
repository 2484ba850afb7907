"""The data files that a loose page names. They are read for their images and models only."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...plan import Image, InputError
from ..project import Pages
from .directive import Directive


def read_catalogs(directives: list[Directive], page: Path, pages: Pages) -> list[Image]:
    """Add what the catalogs hold to `pages`, and return this page's images."""
    images: list[Image] = []
    for path in _files([found.argument for found in directives if found.name == "catalog"], page):
        from ...data import load_catalog  # Few loose pages have one, and the import is slow.

        try:
            catalog = load_catalog(path)
        except InputError as error:
            pages.findings += error.findings
            continue
        images += catalog.images
        pages.repositories += catalog.repositories
        pages.findings += catalog.findings
    pages.images += images
    return images


def _files(patterns: list[str], page: Path) -> Iterator[Path]:
    for pattern in patterns:
        # With no conf.py to go by, `/` is the nearest folder above the page that has the file.
        for folder in page.parents if pattern.startswith("/") else [page.parent]:
            with suppress(ValueError, OSError):  # Another extension's `catalog` may take anything.
                files = [path.resolve() for path in folder.glob(pattern.lstrip("/"))]
                if files := [path for path in files if path.suffix in {".yaml", ".yml", ".json"}]:
                    yield from filter(Path.is_file, sorted(files))
                    break
