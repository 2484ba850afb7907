"""A made-up project, whose checkout holds the pages under test."""

from textwrap import dedent

from tests.check.test_checkouts import git

URL = "https://github.com/acme/kiln.git"
CLONE = f"git clone {URL}\ncd kiln\n"
TRAP = "open('ran', 'w'); import torch\n"  # starts each Python file, none of which may run
FILES = {
    ".gitignore": "clay/\nkiln/version.py\n",
    "pyproject.toml": """
        [project]
        name = "kiln"
        scripts = {kiln = "kiln.cli:main", glaze = "kiln.glaze:cli", wheel = "kiln.wheel:app"}
        optional-dependencies = {gpu-bits = []}
        [dependency-groups]
        lint = []
    """,
    "kiln/__init__.py": "from .ovens import BigOven, Recipe, cool\nfrom .shelves import *\n",
    "kiln/shelves.py": "class Shelf:\n    def __init__(self, **sizes): ...\n",
    "kiln/old.py": "torch.alias(__name__)\n",
    "kiln/lazy/__init__.py": "def __getattr__(name): ...\n",
    "kiln/ovens.py": """
        from dataclasses import dataclass
        class Oven:
            def __init__(self, heat, *, fuel): ...
            def bake(self, minutes=1): ...
            @classmethod
            def named(cls, name): ...
        class BigOven(Oven): ...
        class Wrapped(torch.nn.Module): ...
        @dataclass
        class Recipe:
            clay: str
            heat: int = 1
        @torch.compile
        def cool(minutes): ...
    """,
    "kiln/cli.py": """
        import argparse
        def main(argv=None):
            parser = argparse.ArgumentParser()
            commands = parser.add_subparsers()
            fire = commands.add_parser("fire", aliases=["burn"])
            fire.add_argument("--heat", type=int)
            fire.add_argument("--slow", action="store_true")
            fire.add_argument("--fuel", choices=["gas", "wood"])
            torch.add_options(commands.add_parser("train"))
            parser.parse_args(argv)
    """,
    "kiln/timing.py": """
        from argparse import ArgumentParser
        if __name__ == "__main__":
            parser = ArgumentParser()
            parser.add_argument("-n")
            parser.add_argument("--clay", required=True)
            parser.parse_args()
    """,
    "pot.py": """
        import argparse
        from kiln import baking
        parser = argparse.ArgumentParser()
        baking.add_arguments(parser.add_subparsers().add_parser("bake"))
        parser.parse_args()
    """,
    "kiln/baking.py": "def add_arguments(parser):\n    parser.add_argument('--temp')\n",
    "kiln/glaze/__init__.py": """
        import click
        @click.group()
        @click.option("--quiet/--loud")
        def cli(quiet): ...
        from . import dip
    """,
    "kiln/glaze/dip.py": """
        import click
        from . import cli
        @cli.command()
        @click.argument("pot")
        @click.option("-c", "--color", type=click.Choice(["red", "blue"]), required=True)
        @click.option("--twice", is_flag=True)
        def dip_once(pot, color, twice): ...
    """,
    "kiln/wheel.py": """
        import enum, typer
        from typing import Annotated
        class Speed(str, enum.Enum):
            LOW = "low"
            HIGH = "high"
        Size = Annotated[int, typer.Option("--size", "-s")]
        app = typer.Typer()
        @app.command()
        def throw(clay: str, size: Size = 1, speed: Speed = Speed.LOW, wet: bool = False): ...
        @app.command("trim")
        def trim_pot(max_depth: int = typer.Option(..., help="How far")): ...
    """,
    "bake.py": "",
    "bench.sh": 'say() {\n  echo "$1"\n}\nwhile getopts "s:m:" name; do\n  echo "$name"\ndone\n',
    "scripts/setup.sh": "",
    "tests/heat_test.py": "",
    "tools/README.txt": "",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text((TRAP if name.endswith(".py") else "") + dedent(text))


def make_checkout(folder):
    """Its history shows that `gpu_bits` was removed."""
    git(folder, "init")
    git(folder, "remote", "add", "origin", URL)
    for files in ({"gpu_bits/setup.py": ""}, FILES):
        git(folder, "rm", "-rq", "--ignore-unmatch", ".")
        write(folder, files)
        git(folder, "add", ".")
        git(folder, "commit", "-m", "Change")
    return folder
