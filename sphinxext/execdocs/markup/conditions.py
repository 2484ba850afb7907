"""`only`, `ifconfig` and `todo`. Their content is in the doctree even if no page shows it."""

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment
from sphinx.ext.ifconfig import ifconfig
from sphinx.util.tags import Tags


def dropped_from_html(node: nodes.Element, env: BuildEnvironment) -> bool:
    """Whether the HTML page leaves the node out, whichever builder is reading."""
    if node.tagname == "todo_node":
        return not env.config.todo_include_todos
    if not isinstance(node, addnodes.only | ifconfig):
        return False
    try:
        if isinstance(node, ifconfig):
            settings = {setting.name: setting.value for setting in env.config}
            return not eval(node["expr"], settings | {"builder": "html"})  # as `ifconfig` does
        return not _html_tags(env).eval_condition(node["expr"])
    except Exception:  # Sphinx reports it when it writes the page.
        return False


def _html_tags(env: BuildEnvironment) -> Tags:
    tags = set(env._tags if hasattr(env, "_tags") else env.app.tags)  # Sphinx 9, or 8
    of_builder = {tag for tag in tags if tag.startswith(("builder_", "format_"))}
    of_builder |= {tag.partition("_")[2] for tag in of_builder}
    return Tags([*(tags - of_builder), "html", "builder_html", "format_html"])
