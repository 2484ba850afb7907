"""The readers' paths through a page's tabs: every tab on some path, and few paths."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from .model import Step


@dataclass(eq=False)
class Tab:
    """One tab, with the steps and tab sets in it, and its doctree node if it has one."""

    name: str
    sync: tuple[str, str] | None  # group and key
    items: "list[Item]"
    node: Any = None


class TabSet(NamedTuple):
    """Tabs of which a reader takes one."""

    tabs: list[Tab]
    default: Tab


Item = Step | TabSet


class ReadingPath(NamedTuple):
    """The steps that one reader meets, and the tabs taken on the way."""

    steps: list[Step]
    tabs: list[Tab]


def tab_name(label: str) -> str:
    """What stands for a tab with this label in a scenario's id."""
    return "-".join(re.findall(r"\w+", label.lower())) or "tab"


def paths_through(items: Sequence[Item]) -> Iterator[ReadingPath]:
    """Few paths that between them take every tab, each made for the first tab not yet taken."""
    routes = list(_routes(items, ()))
    waiting = {route[-1] for route in routes}
    for route in routes or [()]:
        if not route or route[-1] in waiting:
            path = ReadingPath([], [])
            _walk(items, route, waiting, dict.fromkeys(tab.sync for tab in route), path)
            waiting.difference_update(path.tabs)
            yield path


def _routes(items: Sequence[Item], outer: tuple[Tab, ...]) -> Iterator[tuple[Tab, ...]]:
    """The route to every tab: the tabs that it stands in, and then the tab itself."""
    for item in items:
        if isinstance(item, TabSet):
            for tab in item.tabs:
                yield (*outer, tab)
                yield from _routes(tab.items, (*outer, tab))


def _walk(
    items: Sequence[Item],
    route: tuple[Tab, ...],
    waiting: set[Tab],
    keys: dict[tuple[str, str] | None, None],
    path: ReadingPath,
) -> None:
    """Add the items to the path. `keys` has the sync keys of the tabs chosen so far, in order."""
    for item in items:
        if isinstance(item, Step):
            path.steps.append(item)
            continue
        # The tab on the route, else one in sync with an earlier choice, else one not yet taken.
        preferred = chain(
            (tab for tab in item.tabs if tab in route),
            (tab for key in keys if key for tab in item.tabs if tab.sync == key),
            (inner[0] for inner in _routes([item], ()) if inner[-1] in waiting),
        )
        tab = next(preferred, item.default)
        keys[tab.sync] = None
        path.tabs.append(tab)
        _walk(tab.items, route, waiting, keys, path)
