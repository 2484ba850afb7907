"""The directives and the role. All but `catalog` only record what was typed, for the fill pass."""

import re
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst.directives import class_option, unchanged, unchanged_required
from sphinx.application import Sphinx
from sphinx.directives.code import CodeBlock
from sphinx.util.docutils import SphinxDirective, SphinxRole
from sphinx.util.typing import OptionSpec

from ..data import DataError, load_catalog, matching_files
from ..plan import InputError, display_path
from ..plan.findings import did_you_mean
from .faults import dropped_options
from .nodes import Place, add_note, pending
from .options import EXPRESSIONS, FLAGS, READERS, Options, flag
from .page import current_page
from .scope import Scope


class _Directive(SphinxDirective):
    final_argument_whitespace = True

    def typed_options(self) -> Options:
        page = current_page(self.env)
        place = _place_of(self)
        for offset, message in dropped_options(self):
            page.report(Place(place.source, place.line + offset), "bad-option", message)
        below = page.sources.lines(place.source)[place.line : place.line + 50]
        places = {
            match[1]: Place(place.source, number)
            for number, line in reversed(list(enumerate(below, place.line + 1)))
            if (match := re.match(r"[\s>|]*:?([\w-]+):", line)) and match[1] in self.options
        }
        return Options(dict(self.options), place, places)

    def run(self) -> list[nodes.Node]:
        kind = self.name.lower()
        node = pending(kind=kind, argument=" ".join("".join(self.arguments).splitlines()))
        self.set_source_info(node)
        add_note(node, self.typed_options())
        self.add_name(node)
        if self.has_content:
            self.assert_has_content()
            self.state.nested_parse(self.content, self.content_offset, node)
        return [node]


class Catalog(_Directive):
    required_arguments = 1
    option_spec: ClassVar[OptionSpec] = {"as": unchanged_required, "schema": unchanged_required}

    def run(self) -> list[nodes.Node]:
        page, options = current_page(self.env), self.typed_options()
        page.has_data = True
        try:
            page.names = page.names | self._bindings()
        except DataError as error:
            page.report(options.place, error.rule, str(error))
            page.data_is_missing = True
        except InputError as error:
            page.findings += error.findings
            page.data_is_missing = True
        return [pending(kind="catalog", bindings=page.names)]

    def _bindings(self) -> dict[str, Any]:
        name, written = self.options.get("as"), self.arguments[0]
        if name and not name.isidentifier():
            raise DataError("bad-option", f":as: takes a name such as `release`, not `{name}`")
        glob = re.search(r"[^/]*[*?\[].*", written)
        if glob and not Path(self.env.relfn2path(written)[1]).is_file():
            if not name:
                raise DataError("bad-option", "a glob gives a list of files; name it with :as:")
            return {name: self._load_all(written[: glob.start()] or ".", glob[0])}
        content = self._load(self._existing(written))
        if not name and not isinstance(content, dict):
            raise DataError("bad-data", "the file has no keys to bind; name it with :as:", content)
        return {name: content} if name else content

    def _load_all(self, written_folder: str, pattern: str) -> list[Any]:
        folder = Path(self.env.relfn2path(written_folder)[1])
        try:
            paths = matching_files(folder, pattern)
        except ValueError as error:
            raise DataError("bad-option", str(error)) from None
        current_page(self.env).globs[folder, pattern] = paths
        if not paths:
            raise DataError("missing-file", f"nothing matches {display_path(folder / pattern)}")
        contents, findings = [], []
        for path in paths:
            try:
                contents.append(self._load(path))
            except InputError as error:
                findings += error.findings
        if findings:
            raise InputError(*findings)
        return contents

    def _load(self, path: Path) -> Any:
        schema = self._existing(self.options["schema"]) if "schema" in self.options else None
        for dependency in filter(None, (path, schema)):
            self.env.note_dependency(dependency)
        catalog, page = load_catalog(path, schema), current_page(self.env)
        page.findings += catalog.findings
        page.images += catalog.images
        page.repositories += catalog.repositories
        return catalog.data

    def _existing(self, written: str) -> Path:
        path = Path(self.env.relfn2path(written)[1])
        if not path.is_file():
            hint = did_you_mean(path.name, (other.name for other in path.parent.glob("*")))
            raise DataError("missing-file", f"there is no file {display_path(path)}{hint}")
        return path


class DockerImage(_Directive):
    optional_arguments = 1


class ModelTable(_Directive):
    optional_arguments = 1
    option_spec: ClassVar[OptionSpec] = {
        **dict.fromkeys(("columns", "where", "group-by", "caption", "name"), unchanged_required),
        "class": class_option,
    }


class DataTable(ModelTable):
    required_arguments = 1
    optional_arguments = 0


class Variants(_Directive):
    required_arguments = 1
    option_spec: ClassVar[OptionSpec] = dict.fromkeys(
        ("id", "label", "group", "caption"), unchanged_required
    )


class When(_Directive):
    required_arguments = 1
    has_content = True


class Scenario(_Directive):
    required_arguments = 1
    option_spec: ClassVar[OptionSpec] = dict.fromkeys(("requires", "timeout"), unchanged)


class ExecBlock(_Directive):
    has_content = True
    optional_arguments = 1
    final_argument_whitespace = False
    option_spec: ClassVar[OptionSpec] = {
        **CodeBlock.option_spec,
        **dict.fromkeys((*READERS, *EXPRESSIONS), unchanged),
        **dict.fromkeys((*FLAGS, "verbatim"), flag),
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
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        # Smart quotes would turn a value's `--` into a dash.
        node = nodes.inline(self.rawtext, classes=["execdocs-value"], support_smartquotes=False)
        node["execdocs_expression"] = self.text
        return [node], []


def evaluate(directive: SphinxDirective, expression: str) -> Any:
    """A value from the catalogs above another directive. None after an error, which is reported."""
    page = current_page(directive.env)
    return Scope(page, page.names).values(expression, _place_of(directive)).get(None)


def _place_of(directive: SphinxDirective) -> Place:
    sources = current_page(directive.env).sources
    hint = sources.place(*directive.get_source_info())
    in_rst = type(directive.state).__module__.startswith("docutils")
    opening = f"{directive.name}::" if in_rst else f"{{{directive.name}}}"
    return sources.find(opening, hint)


DIRECTIVES: dict[str, type[SphinxDirective]] = {
    "catalog": Catalog,
    "docker-image": DockerImage,
    "model-table": ModelTable,
    "data-table": DataTable,
    "variants": Variants,
    "when": When,
    "scenario": Scenario,
    "exec-block": ExecBlock,
}


def setup(app: Sphinx) -> None:
    for name, directive in DIRECTIVES.items():
        app.add_directive(name, directive)
    app.add_role("value", ValueRole())
