"""Links and labels that depend on data: the `page` filter's result, and a label in a `when`."""

from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform

from ..data import PageLink
from .nodes import Place

_QUERY = "execdocs_query"


def page_link(link: PageLink, text: list[nodes.Node], place: Place) -> nodes.Element:
    """What `:doc:` makes, so Sphinx finds the page for each builder and warns if there is none."""
    reference = addnodes.pending_xref("", *text, refdomain="std", reftype="doc")
    reference.attributes.update(reftarget=link.page, refexplicit=True, refwarn=True)
    reference.source, reference.line = place
    wrapper = nodes.inline("", "", reference)
    wrapper[_QUERY] = link.query
    return wrapper


class ChooseVariants(SphinxPostTransform):
    """Adds the query that chooses a variant, in the builders whose pages have a picker."""

    default_priority = 20  # once references are resolved
    builders = ("html", "dirhtml")

    def run(self, **kwargs: Any) -> None:
        for wrapper in self.document.findall(nodes.inline):
            if query := wrapper.get(_QUERY):
                for reference in wrapper.findall(nodes.reference):
                    reference["refuri"] = f"{reference['refuri'].rstrip('#')}?{query}"


class MovedLabels:
    """Updates the links to a label that data has moved to another page since the last build.

    Left alone, Sphinx may call the label a duplicate, and leaves the links to it as they were.
    """

    def __init__(self) -> None:
        self.pages: dict[str, str] = {}  # of each label, before this build

    def before_reading(self, app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
        """Forget the labels of the pages that are about to be read again."""
        domain = env.domains.standard_domain
        self.pages = {label: page for label, (page, _) in domain.anonlabels.items()}
        for page in set(self.pages.values()).intersection(docnames):
            domain.clear_doc(page)

    def after_reading(self, app: Sphinx, env: BuildEnvironment) -> list[str]:
        """The pages to write again: all of them, if any label has moved."""
        labels = env.domains.standard_domain.anonlabels
        moved = any(self.pages.get(label, page) != page for label, (page, _) in labels.items())
        return sorted(env.found_docs) if moved else []


def setup(app: Sphinx) -> None:
    moved = MovedLabels()
    app.connect("env-before-read-docs", moved.before_reading, priority=900)
    app.connect("env-updated", moved.after_reading)
    app.add_post_transform(ChooseVariants)
