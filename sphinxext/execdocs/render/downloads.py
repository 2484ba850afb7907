"""Each scenario's script, the link to it, and its stamp."""

import re
from collections import Counter
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from ..extract.scenarios import Offer
from ..extract.store import extracts_in
from ..markup.nodes import Target, add_note, shown_for
from ..plan import Scenario
from .badges import per_variant
from .stamps import stamp


class Downloads:
    def __init__(self, app: Sphinx, docname: str, with_scripts: bool) -> None:
        self._app, self._docname, self._with_scripts = app, docname, with_scripts
        self._names: Counter[str] = Counter()

    def for_offer(self, offer: Offer) -> list[nodes.Element]:
        """A line for each path through the tabs. It follows the picker."""
        paths: dict[tuple[str, ...], list[Scenario]] = {}
        for index in offer.scenarios:
            scenario = extracts_in(self._app.env)[offer.page].scenarios[index]
            if not scenario.runs_nothing:
                paths.setdefault(scenario.tabs, []).append(scenario)
        lines: list[nodes.Element] = []
        for tabs, scenarios in paths.items():
            line = nodes.container(classes=["execdocs-offer"], is_div=True)
            label = f" ({', '.join(tabs)})" if tabs and offer.names_tabs else ""
            if self._with_scripts:
                line += self._link(scenarios, "Download as script" + label)
            line += self._stamps(scenarios, "" if self._with_scripts else label)
            if line.children:
                lines.append(shown_for((scenario.variant for scenario in scenarios), line))
        return lines

    def _link(self, scenarios: list[Scenario], text: str) -> nodes.Element:
        urls = {scenario.variant: self._write(scenario) for scenario in scenarios}
        first = next(iter(urls.values()))
        link = nodes.reference("", text, refuri=first, internal=True, classes=["execdocs-download"])
        if len(urls) > 1:
            add_note(link, Target(urls))
        return nodes.paragraph("", "", link)

    def _stamps(self, scenarios: list[Scenario], label: str) -> list[nodes.Element]:
        stamps = {scenario.variant: stamp(self._app, scenario) for scenario in scenarios}
        by_text = {node.pformat(): node for node in stamps.values() if node}
        texts = {variant: node.pformat() for variant, node in stamps.items() if node}
        return per_variant(
            texts, lambda key: nodes.paragraph("", "", by_text[key], nodes.Text(label))
        )

    @cached_property
    def _folder(self) -> Path:
        """Emptied, so that a model taken out of the data leaves no script behind."""
        folder = Path(self._app.outdir, "_scripts", self._docname)
        folder.mkdir(parents=True, exist_ok=True)
        for old in folder.glob("*.sh"):
            old.unlink()
        return folder

    def _write(self, scenario: Scenario) -> str:
        """Returns the script's address from the page."""
        from ..run.script import script_for  # Reading the pages has no use for it.

        parts = (scenario.page.rpartition("/")[2], scenario.name, scenario.variant, *scenario.tabs)
        name = re.sub(r"[^\w.-]+", "-", "-".join(filter(None, parts)), flags=re.ASCII)[:200]
        self._names[name.lower()] += 1
        twin = self._names[name.lower()]
        path = self._folder / (f"{name}.sh" if twin == 1 else f"{name}~{twin}.sh")
        path.write_text(script_for(scenario), encoding="utf-8")
        address = quote(path.relative_to(self._app.outdir).as_posix())
        return relative_uri(self._app.builder.get_target_uri(self._docname), address)
