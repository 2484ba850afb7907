"""The tabs of sphinx-design, sphinx-tabs and sphinx-inline-tabs, in one shape."""

from typing import Any, NamedTuple

from docutils import nodes


class PageTab(NamedTuple):
    """One tab in a doctree."""

    node: nodes.Element  # holds its content
    label: Any
    peers: list[Any]  # the nodes that its set is made of
    synced_by_label: bool  # whether it opens with the page's other tabs of that label


def page_tab(node: nodes.Element) -> PageTab | None:
    """The tab whose content the node holds, if it is one."""
    if is_design_tab(node):
        return PageTab(node, node[0], [node.parent], False)
    if _is_inline_tab(node):
        return PageTab(node, node[0], _inline_set(node), True)
    if "sphinx-tabs-panel" not in node["classes"] or not (tab_set := _set_around(node)):
        return None
    buttons = (each for each in tab_set.findall(nodes.paragraph) if each.get("role") == "tab")
    label = next(button for button in buttons if button["name"] == node["name"])
    return PageTab(node, label, [tab_set], "group-tab" in node["classes"])


def is_design_tab(node: nodes.Element) -> bool:
    """Whether the node is one tab of a sphinx-design tab set."""
    kind = "design_component"
    return bool(node.get(kind) == "tab-item" and node.parent.get(kind) == "tab-set")


def _set_around(node: nodes.Element) -> nodes.Element | None:
    while node := node.parent:
        if "sphinx-tabs" in node["classes"]:
            return node
    return None


def _is_inline_tab(node: nodes.Node) -> bool:
    return isinstance(node, nodes.container) and node.get("type") == "tab" and "new_set" in node


def _inline_set(tab: nodes.Element) -> list[nodes.Element]:
    """The inline tabs that follow each other around this one. No node holds such a set."""
    siblings: list[Any] = tab.parent.children
    start = end = siblings.index(tab)
    while start and not siblings[start]["new_set"] and _is_inline_tab(siblings[start - 1]):
        start -= 1
    for later in siblings[end + 1 :]:
        if not _is_inline_tab(later) or later["new_set"]:
            break
        end += 1
    return siblings[start : end + 1]
