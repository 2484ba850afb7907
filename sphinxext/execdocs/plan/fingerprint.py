"""A hash of what a pass vouches for.

Stored records are matched by it, so a change here makes every scenario due again. Values at
their default are left out, which lets a new option arrive without that.
"""

from __future__ import annotations

import hashlib
import json
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .model import Scenario, Step

VERSION = 1


def fingerprint(scenario: Scenario) -> str:
    steps = [_claims(step) for step in scenario.steps if not step.skip]
    digests = sorted({(image.tag, image.digest) for image in scenario.images if image.digest})
    text = json.dumps([steps, digests], sort_keys=True)
    return f"{VERSION}:{hashlib.sha256(text.encode()).hexdigest()[:32]}"


def _claims(step: Step) -> dict[str, Any]:
    names = ("language", "code", "optional", "exit", "creates", "background", "ready", "cleanup")
    claims = {name: getattr(step, name) for name in names}
    claims["needs"] = _set_only(vars(step.needs))
    if step.metrics:
        defaults = vars(type(step.metrics)(file=""))
        claims["metrics"] = {
            name: sorted(value) if isinstance(value, tuple) else value
            for name, value in vars(step.metrics).items()
            if value != defaults[name]
        }
    return _set_only(claims)


def _set_only(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}
