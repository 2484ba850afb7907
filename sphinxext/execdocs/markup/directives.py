"""The directives and the role. The manual shows each directive's `option_help`."""

from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst.directives import class_option, unchanged, unchanged_required
from sphinx.application import Sphinx
from sphinx.directives.code import CodeBlock
from sphinx.util.docutils import SphinxDirective, SphinxRole
from sphinx.util.typing import OptionSpec

from ..plan.options import OPTIONS
from .base import BaseDirective, place_of
from .catalog import CatalogDirective
from .nodes import add_note
from .options import flag
from .page import current_page
from .scope import NameScope


class DockerImage(BaseDirective):
    """`docker-image`: an image's tag, digest and components."""

    optional_arguments = 1


class ModelTable(BaseDirective):
    """`model-table`: the models, each with a link to its card."""

    optional_arguments = 1
    option_spec: ClassVar[OptionSpec] = {
        **dict.fromkeys(("columns", "where", "group-by", "caption", "name"), unchanged_required),
        "class": class_option,
    }
    option_help: ClassVar[dict[str, str]] = {
        ":columns: LIST": "Keys or expressions, each with an optional `as HEADING`. "
        "The default is every key that holds no mappings.",
        ":where: EXPR": "Show only the entries for which this is true. It can use their keys.",
        ":group-by: KEY": "Put the rows under a heading for each value of this key.",
        ":caption: TEXT": "The table's caption.",
        ":name: LABEL": "A label for references to the table.",
        ":class: NAMES": "CSS classes for the table.",
    }


class DataTable(ModelTable):
    """`data-table`: any list of records."""

    required_arguments = 1
    optional_arguments = 0


class Variants(BaseDirective):
    """`variants`: a picker, which binds a name for the rest of the page."""

    required_arguments = 1
    option_spec: ClassVar[OptionSpec] = dict.fromkeys(
        ("id", "label", "group", "caption"), unchanged_required
    )
    option_help: ClassVar[dict[str, str]] = {
        ":id: KEY": "The key that names a variant in scenario ids and links. The default is `id`.",
        ":label: KEY": "The key that the picker shows. The default is `name`, or else the id.",
        ":group: KEY": "Put the choices under a heading for each value of this key.",
        ":caption: TEXT": "The picker's own label. The default is NAME.",
    }


class When(BaseDirective):
    """`when`: content for some variants only."""

    required_arguments = 1
    has_content = True


class ScenarioDirective(BaseDirective):
    """`scenario`: ends the steps so far, and starts an independent scenario."""

    required_arguments = 1
    option_spec: ClassVar[OptionSpec] = dict.fromkeys(("requires", "timeout"), unchanged)
    option_help: ClassVar[dict[str, str]] = {
        ":requires: NEEDS": "Needs to add to each of its steps.",
        ":timeout: TIME": "The time limit for each step that sets none of its own.",
    }


class ExecBlock(BaseDirective):
    """`exec-block`: a `code-block` with options for its run."""

    has_content = True
    optional_arguments = 1
    final_argument_whitespace = False
    option_spec: ClassVar[OptionSpec] = {
        **CodeBlock.option_spec,
        **{name: unchanged if option.value else flag for name, option in OPTIONS.items()},
    }
    option_help: ClassVar[dict[str, str]] = {
        f":{name}: {option.value}".rstrip(): option.help for name, option in OPTIONS.items()
    }

    def run(self) -> list[nodes.Node]:
        options = self.typed_options()
        self.assert_has_content()
        for name in CodeBlock.option_spec:
            options.texts.pop(name, None)
        result = CodeBlock.run(self)  # type: ignore[arg-type]
        for block in result[0].findall(nodes.literal_block):
            add_note(block, options)
        return result


class ValueRole(SphinxRole):
    """`value`: an expression's value in prose."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        # Smart quotes would turn a value's `--` into a dash.
        node = nodes.inline(self.rawtext, classes=["execdocs-value"], support_smartquotes=False)
        node["execdocs_expression"] = self.text
        return [node], []


def evaluate(directive: SphinxDirective, expression: str) -> Any:
    """A value from the catalogs above another directive. None after an error, which is reported."""
    page = current_page(directive.env)
    return NameScope(page, page.names).values(expression, place_of(directive)).get(None)


DIRECTIVES: dict[str, type[SphinxDirective]] = {
    "catalog": CatalogDirective,
    "docker-image": DockerImage,
    "model-table": ModelTable,
    "data-table": DataTable,
    "variants": Variants,
    "when": When,
    "scenario": ScenarioDirective,
    "exec-block": ExecBlock,
}


def setup(app: Sphinx) -> None:
    for name, directive in DIRECTIVES.items():
        app.add_directive(name, directive)
    app.add_role("value", ValueRole())
