"""Few sets of answers to a page's questions that between them take every choice.

Every answer that bears on a step is in some selection. Questions that one step depends on
together are tried in each combination that shows other steps. Unrelated ones are not multiplied.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

MAX_COMBINATIONS = 100_000  # of the answers to questions that depend on each other

Condition = Mapping[str, tuple[str, ...]]  # holds when each key has one of its values
Conditions = tuple[Condition, ...]  # those around one piece of content, which must all hold
State = dict[str, str]


@dataclass(frozen=True)
class Answer:
    """One of a picker's options."""

    value: str
    also: Mapping[str, str] = field(default_factory=dict)  # other keys that it sets
    shown: Condition = field(default_factory=dict)
    disabled: Condition = field(default_factory=dict)


class Question(NamedTuple):
    """A picker, which sets a key."""

    key: str
    answers: tuple[Answer, ...]
    shown: Conditions = ()

    def keys_set(self) -> set[str]:
        """Its own key, and those that its answers set as well."""
        return {self.key, *(key for answer in self.answers for key in answer.also)}

    def keys_read(self) -> set[str]:
        """The keys that decide whether it, or one of its answers, is on offer."""
        own = (each for answer in self.answers for each in (answer.shown, answer.disabled))
        return _keys((*self.shown, *own))


class Selection(NamedTuple):
    """What one reader has picked."""

    state: State  # every key that has a value
    names: tuple[str, ...]  # for the scenario's id


class TooManyCombinationsError(Exception):
    """The questions depend on each other in more ways than can be looked at."""


def holds(conditions: Iterable[Condition], state: State) -> bool:
    """Whether content under all these conditions is shown."""
    return all(state.get(key) in each[key] for each in conditions for key in each)


def selections(questions: Sequence[Question], steps: Iterable[Conditions]) -> list[Selection]:
    """The selections to test, from the conditions around each step."""
    distinct = list({repr(each): each for each in steps if each}.values())
    covers = []
    for keys in _related_keys(questions, distinct):
        related = [question for question in questions if question.keys_set() & keys]
        states = list(islice(_states(related, {}, ()), MAX_COMBINATIONS + 1))
        if len(states) > MAX_COMBINATIONS:
            message = f"the selectors pass the limit of {MAX_COMBINATIONS:,} combinations"
            raise TooManyCombinationsError(message)
        # Two pickers for one key offer different choices, even where their answers are the same.
        picks = [
            (*q.shown, {q.key: (a.value,)}) for q in related if any(q.shown) for a in q.answers
        ]
        covers.append(_cover(states, keys, [*(c for c in distinct if _keys(c) <= keys), *picks]))
    values = {(question.key, answer.value) for question in questions for answer in question.answers}
    uses = Counter(value for _, value in values)
    result = []
    for number in range(max([1, *map(len, covers)])):
        parts = [cover[number if number < len(cover) else 0] for cover in covers if cover]
        state = {key: value for part in parts for key, value in part.items()}
        answers = {each.key: state[each.key] for each in questions if each.key in state}
        names = (value if uses[value] < 2 else f"{key}-{value}" for key, value in answers.items())
        result.append(Selection(state, tuple(names)))
    return result


def _keys(conditions: Iterable[Condition]) -> set[str]:
    return {key for condition in conditions for key in condition}


def _related_keys(questions: Sequence[Question], steps: Sequence[Conditions]) -> list[set[str]]:
    """The keys that bear on any step, in groups that have nothing to do with each other."""
    groups: list[set[str]] = []
    for conditions in steps:
        keys, size = _keys(conditions), 0
        while size < len(keys):
            size = len(keys)
            for question in questions:
                if question.keys_set() & keys:
                    keys |= question.keys_set() | question.keys_read()
        joined = keys.union(*(group for group in groups if group & keys))
        groups = [*(group for group in groups if not group & keys), joined]
    return groups


def _states(
    questions: Sequence[Question], state: State, given: tuple[Answer, ...]
) -> Iterator[State]:
    """Each way to answer the questions that are shown."""
    for question in questions:
        if question.key in state or not holds(question.shown, state):
            continue
        if possible := [answer for answer in question.answers if _may_be_given(answer, state)]:
            for answer in possible:
                later = {**state, question.key: answer.value, **answer.also}
                yield from _states(questions, later, (*given, answer))
            return
    # An answer may depend on a question further down the page.
    if all(holds([answer.shown], state) and _may_be_given(answer, state) for answer in given):
        yield state


def _may_be_given(answer: Answer, state: State) -> bool:
    hidden = any(state[key] not in answer.shown[key] for key in answer.shown if key in state)
    return not hidden and not (answer.disabled and holds([answer.disabled], state))


def _cover(states: list[State], keys: set[str], steps: list[Conditions]) -> list[State]:
    """Few states that between them give each answer, and show each set of related steps."""
    # A case is something to cover: one answer, or which steps of a group are shown.
    together = {
        tuple(sorted(group)): [each for each in steps if _keys(each) <= group]
        for group in map(_keys, steps)
    }
    shown: dict[Hashable, Hashable] = {}  # Many states agree on the few keys of one group.
    cases: list[list[Hashable]] = []  # those that each state meets
    meeting: dict[Hashable, list[int]] = {}  # the states that meet each case
    for number, state in enumerate(states):
        cases.append([item for item in state.items() if item[0] in keys])
        for group, inside in together.items():
            values = (group, *map(state.get, group))
            if values not in shown:
                shown[values] = (group, *(holds(each, state) for each in inside))
            cases[number].append(shown[values])
        for case in cases[number]:
            meeting.setdefault(case, []).append(number)
    waiting, chosen = set(meeting), []
    for case, numbers in meeting.items():
        if case in waiting:
            chosen.append(max(numbers, key=lambda each: len(waiting.intersection(cases[each]))))
            waiting.difference_update(cases[chosen[-1]])
    return [states[number] for number in sorted(chosen)]
