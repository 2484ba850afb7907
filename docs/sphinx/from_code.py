"""`from-code`: the manual's reference, written at build time from the package's own descriptions.

Each writer imports what it describes, so that reading any other page stays light.
"""

import argparse
import inspect
import re
from importlib import import_module

from docutils.parsers.rst import directives
from sphinx.directives.code import CodeBlock
from sphinx.util.docutils import SphinxDirective

PACKAGE = "sphinxext.execdocs"
# Code that is marked already, or a flag, variable, file or setting that is not.
CODE = re.compile(r"`[^`]+`|(?<![\w-])(--?[a-z][\w=-]*|\$\w+|[\w.]*\.(?:py|txt)|\w+=[\w=,]*|\*)")


def sentence(text):
    """Help text for a terminal, as Markdown."""
    text = CODE.sub(lambda match: f"`{match[1]}`" if match[1] else match[0], " ".join(text.split()))
    return text[:1].upper() + text[1:].rstrip(".") + "."


class FromCode(SphinxDirective):
    """Its first argument names a `write_` method, which gives Markdown."""

    required_arguments = 1
    optional_arguments = 1

    def run(self):
        kind, *names = self.arguments
        self.env.note_dependency(__file__)
        text = getattr(self, f"write_{kind}")(*names)
        return self.parse_text_to_nodes(text, allow_section_headings=True)

    def module(self, name):
        """Import it, and have the page built again when it changes."""
        module = import_module(name)
        self.env.note_dependency(module.__file__)
        return module

    def table(self, heading, descriptions):
        """A row for each name. One with no description fails a strict build."""
        rows = [f"| {heading} | Meaning |", "|---|---|"]
        for name, text in descriptions.items():
            if not text:
                raise self.error(f"{name} has no description in the code")
            rows.append(f"| {name} | " + sentence(text).replace("|", r"\|") + " |")
        return "\n".join(rows)

    def write_settings(self):
        self.module(PACKAGE)
        settings = self.config.values.items()
        ours = {f"`{name}`": s.description for name, s in settings if name.startswith("execdocs_")}
        return self.table("Setting", ours)

    def write_options(self, name):
        directive, _ = directives.directive(name, None, self.state.document)
        self.module(directive.__module__)
        inherited = CodeBlock.option_spec if name == "exec-block" else ()
        # A key of `option_help` is the option as it is typed, such as `:exit: N`.
        helps = getattr(directive, "option_help", {})
        described = {f"`{typed}`": text for typed, text in helps.items()}
        named = {typed.split(":")[1] for typed in helps}
        if differing := named ^ set(directive.option_spec).difference(inherited):
            raise self.error(f"option_help and option_spec differ in {sorted(differing)}")
        return self.table("Option", described)

    def write_filters(self):
        described = {}
        for name, function in self.module(f"{PACKAGE}.data.filters").FILTERS.items():
            _, *parameters = inspect.signature(function).parameters.values()
            words = ["..." if each.kind is each.VAR_KEYWORD else each.name for each in parameters]
            call = f"({', '.join(words)})" if words else ""
            described[f"`{name}{call}`"] = function.__doc__
        return self.table("Filter", described)

    def write_rules(self):
        parts = []
        for name, rule in self.module(f"{PACKAGE}.check.rules").RULES.items():
            self.module(rule.module.__name__)
            parts += [f"### `{name}`", rule.finds]
            if rule.is_strict:
                parts[-1] += " In a plain tree, this needs `--strict`."
            if rule.example:
                parts.append(f"```text\n{rule.example}\n```")
        return "\n\n".join(parts)

    def write_commands(self):
        self.module(f"{PACKAGE}.run.flags")
        sections = []
        for name in self.module(f"{PACKAGE}.cli").COMMANDS:
            module = self.module(f"{PACKAGE}.cli.{name}")
            parser = argparse.ArgumentParser(f"execdocs {name}", add_help=False)
            module.add_arguments(parser)
            sections += self.command(parser, module.__doc__)
        return "\n\n".join(sections)

    def command(self, parser, description):
        """A command's section, and those of its subcommands."""
        yield f"## `{parser.prog}`"
        for paragraph in description.strip().split("\n\n"):
            if "\n  " not in paragraph:  # examples, which the task pages give
                yield sentence(paragraph)
        actions = [action for action in parser._actions if action.dest != "help"]
        if isinstance(actions[0], argparse._SubParsersAction):
            for choice in actions[0]._choices_actions:
                yield from self.command(actions[0].choices[choice.dest], choice.help)
        else:
            yield self.table("Argument", {spelling(action): meaning(action) for action in actions})

    def write_pytest(self):
        prefix = self.module(f"{PACKAGE}.testing.plugin").PREFIX
        parser = argparse.ArgumentParser(add_help=False)
        self.module(f"{PACKAGE}.run.flags").add_flags(parser.add_argument, prefix)
        flags = {spelling(action): action.option_strings[0] for action in parser._actions}
        same = {typed: f"the same as {flag.replace(prefix, '')}" for typed, flag in flags.items()}
        return self.table("Flag", same)


def spelling(action):
    """An argument as it is typed, such as `--results DIR` or `PATH...`."""
    value = "/".join(action.choices) if action.choices else action.metavar or action.dest.upper()
    value = {0: "", "?": "[{}]", "+": "{}...", "*": "{}..."}.get(action.nargs, "{}").format(value)
    typed = [f"{flag} {value}".strip() for flag in action.option_strings] or [value]
    return ", ".join(f"`{each}`" for each in typed)


def meaning(action):
    """An argument's help, which says so if a flag must be given."""
    required = " (required)" if action.required and action.option_strings else ""
    return action.help and action.help % vars(action) + required


def setup(app):
    app.add_directive("from-code", FromCode)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
