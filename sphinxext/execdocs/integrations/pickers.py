"""Other extensions' pickers, as questions to the reader and conditions on content.

`rocm_docs.selector` has `selector` and `selected`. AMD's benchmark pages show one
`container:: model-doc TAG` at a time, with a script and buttons of their own.
"""

import re

from docutils import nodes

from .choices import Answer, Condition, Question

_MODEL = "model-doc"
_BUTTON = re.compile(r'data-param-v="([^"]+)"')


class Pickers:
    """The pickers of one page. Give `read` every node, in the page's order."""

    def __init__(self, document: nodes.document) -> None:
        self._questions: list[Question] = []
        self._named: dict[str, dict[str, None]] = {}  # each key's values in conditions
        # docutils rewrites a tag to make a class of it. The buttons have it as it was typed.
        buttons = (_BUTTON.findall(raw.astext()) for raw in document.findall(nodes.raw))
        self._tags = {nodes.make_id(tag): tag for tags in buttons for tag in tags}

    def read(self, node: nodes.Element, outer: tuple[Condition, ...]) -> Condition | None:
        """When the node is shown, if a picker decides that. `outer` holds the same around it."""
        condition = None
        if node.tagname == "SelectorGroup":
            inside = node.findall(nodes.Element)
            answers = tuple(_answer(each) for each in inside if each.tagname == "SelectorOption")
            self._questions.append(Question(node["key"], answers, (*outer, _condition(node))))
        elif node.tagname == "SelectedContent":
            condition = _condition(node)
        elif isinstance(node, nodes.container) and _MODEL in node["classes"]:
            tags = [self._tags.get(name, name) for name in node["classes"] if name != _MODEL]
            condition = {_MODEL: tuple(tags)} if tags else None
        for key, values in (condition or {}).items():
            self._named.setdefault(key, {}).update(dict.fromkeys(values))
        return condition or None

    def questions(self) -> list[Question]:
        """The page's pickers. Where none is seen, the conditions' values are the answers."""
        unseen = [key for key in self._named if key == _MODEL or not self._questions]
        implied = (Question(key, tuple(map(Answer, self._named[key]))) for key in unseen)
        return [*self._questions, *implied]


def _answer(option: nodes.Element) -> Answer:
    also: dict[str, str] = option.get("extra-bindings", {})
    return Answer(option["value"], also, _condition(option), _condition(option, "disable-cond"))


def _condition(node: nodes.Element, attribute: str = "show-cond") -> Condition:
    """Parse a condition such as `os=ubuntu os=debian method=pip`: one value for every key."""
    condition: dict[str, tuple[str, ...]] = {}
    for key, value in re.findall(r"([^\s=]+)=(\S+)", node.get(attribute, "")):
        condition[key] = (*condition.get(key, ()), value)
    return condition
