"""What readers get beside the text: picker, badges, scripts, stamps and charts."""

from sphinx.application import Sphinx

from . import page, picker, signposts, site
from .charts import DataChart
from .commands import ScenarioCommands
from .results_chart import ResultsChart
from .status import ScenarioStatus


def setup(app: Sphinx) -> None:
    for part in (page, picker, signposts, site):
        part.setup(app)
    app.add_directive("data-chart", DataChart)
    app.add_directive("results-chart", ResultsChart)
    app.add_directive("scenario-commands", ScenarioCommands)
    app.add_directive("scenario-status", ScenarioStatus)
