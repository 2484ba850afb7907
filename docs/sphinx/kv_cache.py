"""How a server divides a GPU's memory, and how many requests its KV cache holds.

The rules are those of vLLM 0.32.0, in v1/kv_cache_interface.py and v1/core/kv_cache_utils.py. The
cache is a pool of equal blocks. Layers are put in groups of one kind and one size, and a block
holds a page for each layer of one group. Every figure is for one GPU under tensor parallelism.
"""

from dataclasses import dataclass
from math import ceil

GIB = 2**30
# With prefix caching, a linear layer keeps a request's state and one earlier copy.
STATES_PER_REQUEST = 2


@dataclass(frozen=True)
class Server:
    """The settings that bear on memory."""

    gpus: int
    number_bytes: int  # of a key or a value in the cache: 2, or 1 for FP8
    utilization: float
    block_size: int
    tokens_in_flight: int  # scheduled, and not yet dropped from a sliding window

    @classmethod
    def of(cls, model, defaults):
        """The server that a model's entry in a data file starts."""
        flags = model.get("flags", [])
        values = dict(zip(map(str, flags), flags[1:], strict=False))
        return cls(
            gpus=model["gpus"],
            number_bytes=1 if values.get("--kv-cache-dtype", "auto").startswith("fp8") else 2,
            utilization=float(values.get("--gpu-memory-utilization", defaults["utilization"])),
            block_size=int(values.get("--block-size", defaults["block_size"])),
            tokens_in_flight=defaults["tokens_in_flight"],
        )


def divide_memory(server, weights_gb, gpu_gib, working_gib):
    """One GPU's memory in GiB, by its use. The cache is negative if the rest does not fit."""
    weights = weights_gb * 1e9 / GIB / server.gpus
    allowed = gpu_gib * server.utilization
    return {
        "weights": weights,
        "working": working_gib,
        "cache": allowed - weights - working_gib,
        "unused": gpu_gib - allowed,
    }


def token_bytes(layer, server):
    """What one attention layer stores for a token."""
    if layer["kind"] == "index":
        return layer["bytes"]
    # GPUs share out the KV heads, down to one each. Latent attention has only one.
    heads = max(1, layer.get("heads", 1) // server.gpus)
    return heads * layer["width"] * server.number_bytes


def state_bytes(layer, server):
    """What one Gated DeltaNet layer stores for a request, whatever its length."""
    channels = (2 * layer["key_heads"] + layer["value_heads"]) * layer["head_size"]
    convolution = channels * (layer["kernel"] - 1) * 2  # 16 bits
    recurrence = layer["value_heads"] * layer["head_size"] ** 2 * 4  # 32 bits
    return (convolution + recurrence) // server.gpus


def page_bytes(layers, server):
    """The one page size of a model with several kinds of layer: the largest that any needs."""
    attention = (token_bytes(layer, server) for layer in layers if layer["kind"] != "linear")
    smallest = server.block_size * max(attention)
    states = (state_bytes(layer, server) for layer in layers if layer["kind"] == "linear")
    return smallest * ceil(max(states, default=smallest) / smallest)


def pages_per_request(layer, server, page, context):
    """The most pages that one layer holds for a request."""
    if layer["kind"] == "linear":
        return STATES_PER_REQUEST
    # A smaller page takes more tokens if it divides the common one, and is padded if not.
    own_page = server.block_size * token_bytes(layer, server)
    tokens = server.block_size * (page // own_page if page % own_page == 0 else 1)
    if layer["kind"] == "sliding":
        held = min(layer["window"] - 1 + server.tokens_in_flight, context)
        return ceil(held / tokens) + 1  # The window may begin in the middle of a page.
    return ceil(context / tokens)


def request_blocks(layers, server, context):
    """The bytes in a block of the pool, and the blocks that a request of this length takes."""
    if not any(layer["kind"] in {"sliding", "linear"} for layer in layers):
        per_token = sum(layer["count"] * token_bytes(layer, server) for layer in layers)
        return server.block_size * per_token, ceil(context / server.block_size)
    counts = [layer["count"] for layer in layers]
    group_size = max(counts) if max(counts) < 1.5 * min(counts) else min(counts)
    page = page_bytes(layers, server)
    blocks = sum(
        ceil(layer["count"] / group_size) * pages_per_request(layer, server, page, context)
        for layer in layers
    )
    return group_size * page, blocks


def request_gib(layers, server, context):
    """The cache that a request of this length takes."""
    block_bytes, blocks = request_blocks(layers, server, context)
    return block_bytes * blocks / GIB


def concurrency(layers, server, context, cache_gib):
    """The figure that vLLM logs as "Maximum concurrency". Below 1, it does not start."""
    block_bytes, blocks = request_blocks(layers, server, context)
    return max(0, cache_gib) * GIB // block_bytes / blocks
