"""`check-data`: what the site's data files must agree about, which no schema can say.

It uses the data that its page has loaded with `catalog`, and reports at the data's own lines, so
`execdocs check` and a strict build both fail.
"""

import kv_cache
from kv_cache import Server, concurrency, divide_memory
from packaging.version import Version
from sphinx.util.docutils import SphinxDirective

from sphinxext.execdocs.data import read_data
from sphinxext.execdocs.markup.page import current_page
from sphinxext.execdocs.plan import Finding

GPU = "MI300X"
# A server with no stated context must hold at least one request of the benchmarks' length.
LEAST_CONTEXT = 2048


def finding(entry, key, message):
    return Finding(entry.source, entry.line_of(key), "bad-data", message)


def every_model(names):
    """Those that are served, benchmarked in any release, in the speed check, or in a layout."""
    for each in (names, *names["releases"]):
        yield from each["models"]
    yield from names["published"]["references"]
    yield from names["parallelism"]["layouts"]


def check_shapes(names):
    """Each shape that is named exists."""
    for checkpoint in names["checkpoints"].values():
        if "shape" in checkpoint and checkpoint["shape"] not in names["shapes"]:
            yield finding(checkpoint, "shape", f"there is no shape `{checkpoint['shape']}`")


def check_fit(model, names):
    """The weights have a size, and fit the GPUs. So does one request, if the shape is known."""
    checkpoint, defaults = names["checkpoints"].get(model["repo"]), names["sizing"]
    if not checkpoint:
        yield finding(model, "repo", f"give the size of `{model['repo']}` in checkpoints.yaml")
        return
    server = Server.of(model, defaults)
    memory = divide_memory(
        server, checkpoint["gb"], defaults["gpu_gib"][GPU], defaults["working_gib"]
    )
    shape = names["shapes"].get(checkpoint.get("shape"))
    context = model.get("context", LEAST_CONTEXT)
    start = f"{model['name']} does not fit {server.gpus} x {GPU}"
    if memory["cache"] <= 0:
        room = memory["weights"] + memory["cache"]
        reason = (
            f"its weights take {memory['weights']:.0f} GiB of each, which has room for {room:.0f}"
        )
        yield finding(model, "gpus", f"{start}: {reason}")
    elif shape and concurrency(shape["layers"], server, context, memory["cache"]) < 1:
        yield finding(model, "gpus", f"{start}: the KV cache cannot hold {context:,} tokens")


def check_standin(path, image):
    """An older stand-in would pass flags that the image's vLLM no longer has."""
    standin, _ = read_data(path)
    (effect,) = (effect for effect in standin["does"] if effect.get("if") == "version")
    own, needed = str(effect["prints"]), str(image["components"]["vLLM"])
    if Version(own) < Version(needed):
        message = f"this stand-in is of vLLM {own}, but the newest image has {needed}"
        yield finding(effect, "prints", f"{message}; update it with `execdocs standin diff`")


class CheckData(SphinxDirective):
    def run(self):
        page = current_page(self.env)
        standin = self.env.srcdir / self.config.execdocs_standins / "vllm.yaml"
        for path in (standin, __file__, kv_cache.__file__):
            self.env.note_dependency(path)
        if page.findings:  # A file breaks its schema, so its keys cannot be relied on.
            return []
        names = page.names
        page.findings += check_shapes(names)
        page.findings += check_standin(standin, names["image"])
        for model in every_model(names):
            page.findings += check_fit(model, names)
        return []


def setup(app):
    app.add_directive("check-data", CheckData)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
