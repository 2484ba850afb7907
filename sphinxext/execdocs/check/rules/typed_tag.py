"""A command spells out the name of an image that the page's data has. It will go stale when the
data changes. Write `{{ image.tag }}`.
"""

import re
from collections.abc import Iterator

from ...plan import Step, display_path
from ...syntax.images import parse_image
from ..findings import Findings
from ..scenario.journey import Journey
from ..script import Script


def check_scenario(journey: Journey) -> Findings:
    catalog = journey.scenario.catalog_images
    known = {parsed.repository: image for image in catalog if (parsed := parse_image(image.tag))}
    for step, script, position, name in _names(journey) if known else ():
        parsed = parse_image(name)
        if parsed and (image := known.get(parsed.repository)):
            # The line before values were filled in, or the whole block if a value moved its lines.
            typed = step.template or step.code
            if typed.count("\n") == step.code.count("\n"):
                typed = typed.split("\n")[script.offset + script.row(position)]
            if re.search(rf"{re.escape(name)}(?![\w.:@{{-])", typed):
                place = f"{display_path(image.source)}:{image.line}"
                message = f"`{name}` is typed by hand and will go stale; fill it in from {place}"
                yield script.finding(position, message)._replace(step=step)


def _names(journey: Journey) -> Iterator[tuple[Step, Script, int, str]]:
    """The images that engines are given, and the values of variables."""
    for call in journey.calls:
        for given in call.images("run", "create", "pull", "push"):
            yield call.step, call.script, call.command.starts[given.index], given.value
    for step, block in journey.blocks.items():
        for script in block.scripts:
            for node in (node for node in script.nodes if node.type == "variable_assignment"):
                if (value := node.child_by_field_name("value")) and ":" in script.text(value):
                    yield step, script, value.start_byte, script.value(value)
