# What the sizing page assumes.

# AMD gives 192 GB and 256 GB, and means GiB: vLLM reports 191.98 GiB on an MI300X.
gpu_gib: {MI300X: 192, MI325X: 256}

# vLLM 0.32.0's defaults, from config/cache.py. A model's flags override them.
utilization: 0.92
block_size: 16
# Two batches of --max-num-batched-tokens: engine/arg_utils.py and config/vllm.py.
tokens_in_flight: 32768

# Activations, graphs and buffers on each GPU. This project's allowance: the logs that
# tests/site/test_sizing.py cites show 4 to 7 GiB on an MI300X, with smaller batches.
working_gib: 10
