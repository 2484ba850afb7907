"""python -m grammars TOOLS [NAME...]"""

import sys
from pathlib import Path

from sphinxext.execdocs.syntax.grammar.shelf import FOLDER, LAUNCHERS

from . import launchers
from .notes import annotate
from .packing import pack
from .recipes import RECIPES
from .workbench import Workbench


def main(tools: str, *names: str) -> None:
    bench = Workbench(Path(tools).resolve())
    recipes = RECIPES | launchers.RECIPES
    for name in names or recipes:
        grammar = recipes[name](bench)
        annotate(name, grammar)
        folder = LAUNCHERS if name in launchers.RECIPES else FOLDER
        Path(folder, f"{name}.json").write_text(pack(grammar), encoding="utf-8")
        print(name, grammar["version"], flush=True)


main(*sys.argv[1:])
