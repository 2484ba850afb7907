"""Fill a code block, and make the step that it stands for in each variant."""

from typing import Any

from docutils import nodes

from ..data import DataError
from ..plan import Step
from ..plan.findings import did_you_mean
from ..plan.languages import LANGUAGES, Language, language_of
from ..plan.options import OPTIONS, STEP_OPTIONS, conflicts, step_fields
from ..syntax.programs import guess_language
from .nodes import Cases, Place, StepBlock, add_note, pick, take_note, variants_of
from .options import TypedOptions
from .scope import NameScope
from .templates import Template, leaves

_NO_LANGUAGE = {"", "default", "guess"}
_HOW_TO_RUN = "; use `shell`, `console`, `python` or `pycon`, or save the block with :file:"
_FOR_ANY_LANGUAGE = {"verbatim", "when", "skip"}


def fill_block(
    node: nodes.Element,
    scope: NameScope,
    options: TypedOptions | None,
    highlight: str,
    tested: bool,
) -> None:
    """`highlight` is the language in force for a block that names none."""
    typed, place = _locate(node, scope)
    name = _language_name(node, highlight, place, scope).lower()
    language = language_of(name, typed)
    if scope.fills_braces and not (options and "verbatim" in options.texts):
        template = Template.fill(typed, scope, place, language)
    else:
        template = Template(typed)
    if template.values:
        template.show_in(node)
    if options and "file" in options.texts:
        language = "file"
    if language and typed.strip():
        add_note(node, _block(template, language, place, scope, options))
    elif name in _NO_LANGUAGE and (tested or options):
        message = "this block has no language; give it `shell`, `console` or `python` to run it"
        scope.page.report(place, "no-language", f"{message}, or `text` if it is not code")
        # The page is held back, but a check and a survey still have a use for the commands.
        if guess := guess_language(typed):
            add_note(node, _block(template, guess, place, scope, options))
    elif options and (not options.texts or options.texts.keys() - _FOR_ANY_LANGUAGE):
        hint = did_you_mean(name, LANGUAGES) or _HOW_TO_RUN
        scope.page.report(options.place, "bad-language", f"`{name}` blocks cannot run{hint}")


def read_option(name: str, options: TypedOptions, scope: NameScope) -> Cases[Any]:
    """The option's value for each variant. None at all after an error, which is reported."""
    text, place = options.texts[name].strip(), options.place_of(name)
    option = OPTIONS[name]

    def read_value(value: Any) -> Any:
        try:
            return option.read(value)
        except ValueError as error:
            raise DataError("bad-option", f":{name}: {error}", value) from None

    if option.is_expression:
        return scope.values(text, place, read_value)
    template = Template(text)
    if scope.fills_braces and "verbatim" not in options.texts:
        template = Template.fill(text, scope, place, "shell" if name == "ready" else None)
    if template.failed:
        return {}
    texts = template.texts()
    try:
        values = {text: option.read(text) for text in dict.fromkeys(texts.values())}
    except ValueError as error:
        scope.page.report(place, "bad-option", f":{name}: {error}")
        return {}
    if name == "skip":
        for reason in values.values():
            scope.page.note_prose(reason, place)
    return {variant: values[text] for variant, text in texts.items()}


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
    if isinstance(node, nodes.doctest_block):
        return "pycon"
    if node["classes"][:1] == ["code"] and "language" not in node:  # `include` with `:code:`
        return str([*node["classes"], highlight][1])
    if node.get("language") == "none" and not {"force", "testnodetype"} & node.attributes.keys():
        # MyST gives this to an indented block as well as to a fence that asks for it.
        above = scope.page.sources.lines(place.source)[max(place.line - 2, 0) : place.line - 1]
        return "none" if "none" in "".join(above) or highlight == "none" else ""
    return str(node.get("language", highlight))


def _block(
    template: Template,
    language: Language,
    place: Place,
    scope: NameScope,
    options: TypedOptions | None,
) -> StepBlock:
    given = options.texts if options else {}
    read: dict[str, Cases[Any]] = {}
    if options:
        for name, message in conflicts(given).items():
            scope.page.report(options.place_of(name), "bad-option", message)
        names = [name for name in given if name in STEP_OPTIONS]
        read = {name: cases for name in names if (cases := read_option(name, options, scope))}
    codes = template.texts()
    steps = {}
    for variant in variants_of([codes, *read.values()]):
        fields = step_fields({name: pick(cases, variant) for name, cases in read.items()})
        typed = template.text if template.values else None
        steps[variant] = Step(*place, language, pick(codes, variant) or "", typed, **fields)
    return StepBlock(steps, own_timeout="timeout" in given)
