"""What readers get beside the text: picker, badges, scripts, stamps and charts."""

from sphinx.application import Sphinx

from . import charts, page, references, stamps, status


def setup(app: Sphinx) -> None:
    for part in (page, references, stamps, status, charts):
        part.setup(app)
