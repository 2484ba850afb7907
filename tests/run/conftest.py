from dataclasses import replace

import pytest

from tests.engine import IMAGE, WITH_PYTHON
from tests.scenarios import run_live


@pytest.fixture(params=["host", "container"])
def run(request):
    """Runs steps on the host or in a real container. The first is always at line 200."""
    engine = request.getfixturevalue("engine") if request.param == "container" else None

    def run(*steps, **options):
        first = f"docker run -it -e HF_TOKEN {WITH_PYTHON} {IMAGE}" if engine else "true"
        result = run_live(first, *steps, **options)
        assert result.record.steps[0].outcome == "passed", result.report
        return result._replace(record=replace(result.record, steps=result.record.steps[1:]))

    yield run
    assert not engine or engine.containers() == []


@pytest.fixture
def passes(run):
    def passes(*steps, **options):
        result = run(*steps, **options)
        assert result.record.outcome == "passed", result.report
        return result

    return passes
