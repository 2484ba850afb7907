"""A command spells out the name of an image that the page's data has. It will go stale when the
data changes. Write `{{ image.tag }}`.
"""

import re

from ...plan import display_path
from ...syntax.images import parse_image
from ..findings import Findings
from ..scenario.journey import Journey


def check_scenario(journey: Journey) -> Findings:
    catalog = journey.scenario.catalog_images
    known = {parsed.repository: image for image in catalog if (parsed := parse_image(image.tag))}
    named = [
        (call.step, call.script, call.command.starts[given.index], given.value)
        for call in journey.calls
        for given in call.images("run", "create", "pull", "push")
    ]
    for step, script, node in journey.assignments():
        if ":" in (value := script.value(node).partition("=")[2]):
            named.append((step, script, node.start_byte, value))
    for step, script, position, name in named:
        if (parsed := parse_image(name)) and (image := known.get(parsed.repository)):
            # The line before values were filled in, or the whole block if a value moved its lines.
            typed = step.template or step.code
            if typed.count("\n") == step.code.count("\n"):
                typed = typed.split("\n")[script.offset + script.row(position)]
            if re.search(rf"{re.escape(name)}(?![\w.:@{{-])", typed):
                place = f"{display_path(image.source)}:{image.line}"
                message = f"`{name}` is typed by hand and will go stale; fill it in from {place}"
                yield script.finding(position, message)._replace(step=step)
