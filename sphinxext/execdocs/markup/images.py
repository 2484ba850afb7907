"""`docker-image`: an image's tag, digest and components."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from docutils import nodes

from ..data import Code, DataError, as_text
from ..data.filters import link
from ..syntax.images import DOCKER_HUB, parse_image
from .base import BaseDirective
from .cells import GENERATED, Cells


class DockerImage(BaseDirective):
    """Shows an image of a catalog, or a bare tag."""

    optional_arguments = 1

    def build(self) -> list[nodes.Node]:
        self.argument = self.argument or "image"
        return self.distinct(self.page.scope.values(self.argument, self.place, self._card))

    def _card(self, value: Any) -> nodes.Element:
        image = {"tag": value} if isinstance(value, str) else value
        if not isinstance(image, Mapping) or "tag" not in image:
            raise DataError("bad-value", f"`{self.argument}` is not a record with a `tag`", value)
        tag, components = as_text(image["tag"], "tag"), image.get("components") or {}
        if not isinstance(components, Mapping):
            raise DataError("bad-value", "`components` must map each name to a version", value)
        facts = {"Image": link(Code(tag), image.get("url") or _registry_page(tag))}
        if image.get("digest"):
            facts["Digest"] = Code(image["digest"])
        card = nodes.container(classes=[GENERATED, "execdocs-image"], is_div=True)
        card["support_smartquotes"] = False
        cells = Cells(self.page, self.place)
        for name, fact in facts.items():
            label = nodes.strong("", f"{name}:")
            card += nodes.paragraph("", "", label, nodes.Text(" "), *cells.show(fact))
        if components:
            card += cells.table(["Component", "Version"], [*map(cells.row, components.items())])
        return card


def _registry_page(reference: str) -> str:
    """Where a person can look at the image. Other registries redirect from the image's name."""
    image = parse_image(reference)
    if image is None:
        return f"https://hub.docker.com/search?q={quote(reference, safe='')}"
    if image.host != DOCKER_HUB:
        return f"https://{image.host}/{image.path}"
    name = image.path.removeprefix("library/")
    search = f"?name={image.tag}" if f":{image.tag}" in reference else ""
    return f"https://hub.docker.com/{'r' if '/' in name else '_'}/{name}/tags{search}"
