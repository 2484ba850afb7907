"""Stored records are matched by fingerprint."""

from dataclasses import fields, replace

import pytest

from sphinxext.execdocs.plan import Image, Metrics, Needs, Scenario, Step

STEP = Step("/docs/page.rst", 1, "shell", "docker run app:1")
CLAIMS = {
    "language": "console",
    "code": "true",
    "needs": Needs(gpus=1),
    "optional": True,
    "skip": "why",
    "exit": 1,
    "creates": "a",
    "background": True,
    "ready": "true",
    "cleanup": True,
    "metrics": Metrics("a"),
    "file": "a",
}
NOT_CLAIMS = {
    "headings": ("Guide", "Install"),
    "anchor": "install",
    "source": "/other.rst",
    "line": 2,
    "template": "x",
    "hidden": True,
    "timeout": 1,
    "retries": 1,
    "ignore": ("x",),
}


def fingerprint(**changes):
    return Scenario("page", (replace(STEP, **changes),)).fingerprint


@pytest.mark.parametrize("name", [field.name for field in fields(Step)])
def test_it_changes_with_what_a_pass_vouches_for_and_nothing_else(name):
    assert (fingerprint(**{name: (CLAIMS | NOT_CLAIMS)[name]}) != fingerprint()) == (name in CLAIMS)


def test_it_is_what_the_first_release_gave():
    metrics = Metrics("r.json", ("b", "a"), ("c",), (("a", 1.5),), 0.2)
    needs = Needs.parse("vram=180G, arch=gfx942, env=A, command=b, port=80, root")
    full = replace(STEP, needs=needs, metrics=metrics, background=True, ready="ls", exit=1)
    images = (Image("app:1", "sha256:0f", "/data.yaml", 1),)
    assert (
        Scenario("page", (STEP, full), catalog_images=images).fingerprint
        == "1:b2898024d03975169c4d985c6f4387ef"
    )
