"""What readers get beside the text: picker, badges, scripts, stamps and charts."""

from sphinx.application import Sphinx

from . import charts, history, invitation, page, recorded, signposts, status


def setup(app: Sphinx) -> None:
    for part in (page, signposts, history, status, charts, recorded, invitation):
        part.setup(app)
