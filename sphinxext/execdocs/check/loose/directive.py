"""What the two scanners find. A plain fence or `::` block is reported as a `code-block`."""

import re
from dataclasses import dataclass, field

CODE = frozenset("code code-block code-cell code-tab exec-block sourcecode".split())
# Directives whose content is not markup, so that nothing in it is a block.
LITERAL = CODE | frozenset(
    "csv-table doctest graphviz math mermaid parsed-literal raw testcode testoutput".split()
)
# Directives whose argument is a file that is part of the page.
LINKING = frozenset({"catalog", "include"})


@dataclass
class Directive:
    name: str
    argument: str
    line: int  # of the first line of content
    content: list[str]
    options: dict[str, str] = field(default_factory=dict)

    def take_options(self) -> "Directive":
        """Move `:name: value` lines, and the blank lines after them, out of the content."""
        taken, name = 0, None
        for text in self.content:
            if option := re.match(r":([\w-]+):(?:\s+(.*)|$)", text):
                name = option[1]
                self.options[name] = option[2] or ""
            elif name and text[:1].isspace() and text.strip():
                self.options[name] += text
            elif text.strip():
                break
            else:
                name = None
            taken += 1
        self.line += taken
        del self.content[:taken]
        return self
