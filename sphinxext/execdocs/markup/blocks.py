"""`exec-block`, and any other code block: fill it, and make its step for each variant."""

from collections.abc import Iterable
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst.directives import unchanged
from sphinx.directives.code import CodeBlock
from sphinx.util.typing import OptionSpec

from ..data import DataError
from ..plan import Step
from ..plan.figures import FigureName
from ..plan.findings import NO_LANGUAGE, did_you_mean
from ..plan.languages import LANGUAGES, Language, language_of
from ..plan.options import OPTIONS, conflicts, step_fields
from ..syntax.programs import guess_language
from .base import BaseDirective, flag
from .nodes import Cases, Place, StepBlock, TypedOptions, add_note, pick, take_note, variants_of
from .page import NameScope
from .templates import Template, leaves

_HOW_TO_RUN = "; use `shell`, `console`, `python` or `pycon`, or save the block with :file:"
_FOR_ANY_LANGUAGE = {"verbatim", "when", "skip"}


class ExecBlock(BaseDirective):
    """A `code-block` with options for its run, which it leaves for `fill_block`."""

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

    def build(self) -> list[nodes.Node]:
        self.assert_has_content()
        for name in CodeBlock.option_spec:
            self.typed.texts.pop(name, None)
        result = CodeBlock.run(self)  # type: ignore[arg-type]
        for block in result[0].findall(nodes.literal_block):
            add_note(block, self.typed)
        return result


def fill_block(
    node: nodes.Element,
    scope: NameScope,
    options: TypedOptions | None,
    highlight: str,
    tested: bool,
) -> None:
    """Fill a block's braces and note its steps. `highlight` is the default language."""
    typed, place = _locate(node, scope)
    name = _language_name(node, highlight, place, scope).lower()
    language = language_of(name, typed)
    given = options or TypedOptions({}, place, {})
    template = _template(typed, given, scope, place, language)
    if template.values:
        template.show_in(node)
    if "file" in given.texts:
        language = "file"
    if language and typed.strip():
        add_note(node, _steps_of(template, language, place, scope, given))
    elif name in {"", "default", "guess"} and (tested or options):
        message = "this block has no language; give it `shell`, `console` or `python` to run it"
        scope.page.report(place, NO_LANGUAGE, f"{message}, or `text` if it is not code")
        # The page is held back, but a check and a survey still have a use for the commands.
        if guess := guess_language(typed):
            add_note(node, _steps_of(template, guess, place, scope, given))
    elif options and (not options.texts or options.texts.keys() - _FOR_ANY_LANGUAGE):
        hint = did_you_mean(name, LANGUAGES) or _HOW_TO_RUN
        scope.page.report(options.place, "bad-language", f"`{name}` blocks cannot run{hint}")


def read_option(name: str, options: TypedOptions, scope: NameScope) -> Cases[Any]:
    """The option's value for each variant. None at all after an error, which is reported."""
    text, place = options.texts[name].strip(), options.place_of(name)
    option = OPTIONS[name]

    def read(value: Any) -> Any:
        try:
            return option.read(value)
        except ValueError as error:
            raise DataError("bad-option", f":{name}: {error}", value) from None

    if option.value == "EXPR":
        return scope.values(text, place, read)
    template = _template(text, options, scope, place, "shell" if name == "ready" else None)
    texts = {} if template.failed else template.texts()
    try:
        return {variant: read(text) for variant, text in texts.items()}
    except DataError as error:
        scope.page.report(place, error.rule, str(error))
        return {}


def _template(
    text: str, options: TypedOptions, scope: NameScope, place: Place, language: Language | None
) -> Template:
    if "verbatim" in options.texts:
        return Template(text)
    return Template.fill(text, scope, place, language)


def _locate(node: nodes.Element, scope: NameScope) -> tuple[str, Place]:
    """The block's text and its first line. A role in a parsed literal becomes a placeholder."""
    sources = scope.page.sources
    for value in node.findall(nodes.inline):
        if expression := value.attributes.pop("execdocs_expression", None):
            value += nodes.Text(f"{{{{ {expression} }}}}")
    text = "".join(leaf.astext() for leaf in leaves(node))
    blank_lines = len(text) - len(text.lstrip("\n"))
    if blank_lines and len(node.children) == 1 and "{{" in text:
        # Pygments would drop them, and the picker counts lines.
        node.rawsource = text.lstrip("\n")
        node[:] = [nodes.Text(node.rawsource)]
    code = text.strip("\n")
    if start := take_note(node, Place):
        return code, Place(start.source, start.line + blank_lines)
    if "source" in node and sources.place(node["source"], 1).source != sources.hint(node).source:
        # MyST's `include` leaves the page's line on the block.
        return code, sources.find_code(code, sources.place(node["source"], 1))
    depth, outer = 0, node.parent
    while not isinstance(outer, nodes.section | nodes.document):
        depth, outer = depth + 1, outer.parent
    return code, sources.find_code(node.rawsource.strip("\n") or code, sources.hint(node), depth)


def _language_name(node: nodes.Element, highlight: str, place: Place, scope: NameScope) -> str:
    """The language that the page gives the block, or else the default, `highlight`."""
    if isinstance(node, nodes.doctest_block):
        return "pycon"
    if node["classes"][:1] == ["code"] and "language" not in node:  # `include` with `:code:`
        return str([*node["classes"], highlight][1])
    if node.get("language") == "none" and not {"force", "testnodetype"} & node.attributes.keys():
        # MyST gives this to an indented block as well as to a fence that asks for it.
        above = scope.page.sources.lines(place.source)[max(place.line - 2, 0) : place.line - 1]
        return "none" if "none" in "".join(above) or highlight == "none" else ""
    return str(node.get("language", highlight))


def _steps_of(
    template: Template, language: Language, place: Place, scope: NameScope, options: TypedOptions
) -> StepBlock:
    """The block's step for each variant, with its options read."""
    page = scope.page
    for name, message in conflicts(options.texts).items():
        page.report(options.place_of(name), "bad-option", message)
    names = [name for name in options.texts if name not in {"when", "verbatim"}]
    read = {name: cases for name in names if (cases := read_option(name, options, scope))}
    for reason in read.get("skip", {}).values():
        page.note_prose(reason, options.place_of("skip"))
    codes, typed = template.texts(), template.text if template.values else None
    steps = {}
    for variant in variants_of([codes, *read.values()]):
        fields = step_fields({name: pick(cases, variant) for name, cases in read.items()})
        steps[variant] = Step(*place, language, pick(codes, variant) or "", typed, **fields)
    if figure := _reference_with_no_direction(steps.values()):
        message = f"`{figure}` has a reference; name it in :higher: or :lower: as well"
        page.report(options.place_of("reference"), "bad-option", message)
    return StepBlock(steps, own_timeout="timeout" in options.texts)


def _reference_with_no_direction(steps: Iterable[Step]) -> str | None:
    """A figure in `:reference:` but not `:higher:` or `:lower:`, which would fail a long run."""
    for metrics in (step.metrics for step in steps if step.metrics):
        judged = [FigureName.parse(text) for text in (*metrics.higher, *metrics.lower)]
        for text, _ in metrics.references:
            name = FigureName.parse(text)
            if not any(one.measures(name.measure) or name.measures(one.measure) for one in judged):
                return text
    return None
