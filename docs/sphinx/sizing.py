"""The sizing page's directives. They use the data that the page has loaded with `catalog`.

Every answer is worked out here, at build time. The page's script only looks one up and shows it.
"""

import json
from dataclasses import replace
from itertools import product
from textwrap import indent

import kv_cache
from docutils import nodes
from kv_cache import Server, concurrency, divide_memory, request_gib
from sphinx.util.docutils import SphinxDirective

from sphinxext.execdocs.markup.page import current_page

GPU_COUNTS = (1, 2, 4, 8)
PRECISIONS = {2: "16 bits", 1: "FP8"}
CONTEXTS = [2**power for power in range(11, 21)]
TABLE_CONTEXTS = (8192, 32768, 131072)
USES = {
    "weights": "Weights",
    "working": "Working memory",
    "cache": "KV cache",
    "unused": "Not used by vLLM",
}


class Sizing:
    """One served model, of known shape."""

    def __init__(self, model, names):
        checkpoint = names["checkpoints"][model["repo"]]
        self.model, self.defaults = model, names["sizing"]
        self.weights_gb = checkpoint["gb"]
        self.shape = names["shapes"][checkpoint["shape"]]
        self.server = Server.of(model, self.defaults)

    def memory(self, gpu, server):
        gpu_gib, working_gib = self.defaults["gpu_gib"][gpu], self.defaults["working_gib"]
        return divide_memory(server, self.weights_gb, gpu_gib, working_gib)

    def requests(self, gpu, server, context):
        cache_gib = self.memory(gpu, server)["cache"]
        return int(concurrency(self.shape["layers"], server, context, cache_gib))

    def contexts(self):
        longest = self.shape["context"]
        usual = (context for context in CONTEXTS if context < longest)
        return sorted({*usual, self.model.get("context", longest), longest})

    def answer(self, gpu, server, context):
        """The GiB for a request, how many fit, and how many once all are past their prompts."""
        return [
            round(request_gib(self.shape["layers"], server, context), 3),
            self.requests(gpu, server, context),
            self.requests(gpu, replace(server, tokens_in_flight=1), context),
        ]

    def node(self, gpu, gpus):
        """The answers for this many GPUs of one kind, by precision and then in order of context."""
        server = replace(self.server, gpus=gpus)
        return {
            "memory": {use: round(gib, 1) for use, gib in self.memory(gpu, server).items()},
            "answers": {
                size: [
                    self.answer(gpu, replace(server, number_bytes=size), context)
                    for context in self.contexts()
                ]
                for size in PRECISIONS
            },
        }

    def for_script(self):
        return {
            "served": {"gpus": self.server.gpus, "cache": self.server.number_bytes},
            "utilization": self.server.utilization,
            "contexts": self.contexts(),
            "nodes": {
                gpu: {gpus: self.node(gpu, gpus) for gpus in GPU_COUNTS}
                for gpu in self.defaults["gpu_gib"]
            },
        }


class SizingDirective(SphinxDirective):
    def sizings(self):
        """The page's models, less those of unknown shape. `check-data` reports faulty entries."""
        self.env.note_dependency(__file__)
        self.env.note_dependency(kv_cache.__file__)
        page = current_page(self.env)
        if page.findings:
            return []
        names = page.names
        return [
            Sizing(model, names)
            for model in names["models"]
            if "shape" in names["checkpoints"][model["repo"]]
        ]


def select(name, label, options):
    items = "".join(f'<option value="{value}">{text}</option>' for value, text in options.items())
    return (
        f'<div><label for="sizing-{name}">{label}</label>'
        f'<select id="sizing-{name}" name="{name}">{items}</select></div>'
    )


def span(least, most):
    return f"{least:,}\N{EN DASH}{most:,}" if 0 < least < most else f"{least:,}"


def table(caption, headings, rows):
    """The reST of a table of requests. Each row is `(first cells, sizing, gpu, server)`."""
    lines = [[*headings, *(f"{context:,}" for context in TABLE_CONTEXTS)]]
    for cells, sizing, gpu, server in rows:
        counts = (span(*sizing.answer(gpu, server, context)[1:]) for context in TABLE_CONTEXTS)
        lines.append([*cells, *counts])
    return (
        f".. list-table:: {caption}: requests at once, by context length\n"
        "   :header-rows: 1\n   :class: sizing-table\n\n"
    ) + "".join("   * - " + "\n     - ".join(line) + "\n" for line in lines)


def scriptless(sizing):
    """In reST, a table of one model's choices, which stands in for the form with no JavaScript."""
    rows = []
    for gpu, gpus, size in product(sizing.defaults["gpu_gib"], GPU_COUNTS, PRECISIONS):
        cells = [f"{gpus} \N{MULTIPLICATION SIGN} {gpu}", PRECISIONS[size]]
        rows.append((cells, sizing, gpu, replace(sizing.server, gpus=gpus, number_bytes=size)))
    text = table(sizing.model["name"], ["GPUs", "KV cache"], rows)
    return f"""
.. when:: model.id == "{sizing.model["id"]}"

   .. container:: sizing-scriptless

{indent(text, " " * 6)}
"""


class Calculator(SizingDirective):
    """The form, the bar and the figures, for the model in the page's picker."""

    def run(self):
        sizings = self.sizings()
        if not sizings:
            return []
        answers = {sizing.model["id"]: sizing.for_script() for sizing in sizings}
        data = json.dumps(answers, separators=(",", ":")).replace("<", r"\u003c")
        controls = [
            select("gpu", "GPU", {gpu: gpu for gpu in sizings[0].defaults["gpu_gib"]}),
            select("gpus", "Number of GPUs", {count: count for count in GPU_COUNTS}),
            select("context", "Context length", {}),
            select("cache", "KV cache precision", PRECISIONS),
        ]
        parts = "".join(f'<span class="sizing-{use}"></span>' for use in USES)
        rows = "".join(
            f'<dt><span class="sizing-{use}"></span>{label}</dt><dd data-figure="{use}"></dd>'
            for use, label in USES.items()
        )
        html = f"""
            <form id="sizing" aria-label="Sizing" hidden>
              <script type="application/json">{data}</script>
              <div class="sizing-controls">{"".join(controls)}</div>
              <p class="sizing-verdict" role="status"></p>
              <div class="sizing-bar" aria-hidden="true">{parts}<i></i></div>
              <p class="sizing-caption"></p>
              <dl>{rows}<dt>KV cache for one request</dt><dd data-figure="request"></dd></dl>
            </form>"""
        tables = self.parse_text_to_nodes("".join(map(scriptless, sizings)))
        return [nodes.raw("", html, format="html"), *tables]


class Table(SizingDirective):
    """How many requests each model holds, as it is served, on the GPU that the argument names."""

    required_arguments = 1

    def run(self):
        (gpu,) = self.arguments
        rows = []
        for sizing in self.sizings():
            name, server = sizing.model["name"], sizing.server
            if server.number_bytes == 1:
                name += ", with an FP8 cache"
            rows.append(([name, str(server.gpus)], sizing, gpu, server))
        return self.parse_text_to_nodes(table(gpu, ["Model", "GPUs"], rows)) if rows else []


def add_assets(app, page, template, context, doctree):
    if page == "how-to/serving/sizing":
        app.add_css_file("sizing.css")
        app.add_js_file("sizing.js", loading_method="defer")


def setup(app):
    app.add_directive("sizing-calculator", Calculator)
    app.add_directive("sizing-table", Table)
    app.connect("html-page-context", add_assets)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
