"""The directives and the role, and the pass that fills a page from its data."""

from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from . import includes, links
from .base import evaluate
from .blocks import ExecBlock
from .catalog import CatalogDirective
from .fill import FillPage
from .images import DockerImage
from .inline import ValueRole
from .tables import DataTable, ModelTable
from .variants import ScenarioDirective, Variants, When

__all__ = ["DIRECTIVES", "evaluate", "setup"]

# The manual shows each one's `option_help`.
DIRECTIVES: dict[str, type[SphinxDirective]] = {
    "catalog": CatalogDirective,
    "docker-image": DockerImage,
    "model-table": ModelTable,
    "data-table": DataTable,
    "variants": Variants,
    "when": When,
    "scenario": ScenarioDirective,
    "exec-block": ExecBlock,
}


def setup(app: Sphinx) -> None:
    for name, directive in DIRECTIVES.items():
        app.add_directive(name, directive)
    app.add_role("value", ValueRole())
    app.add_transform(FillPage)
    includes.setup(app)
    links.setup(app)
