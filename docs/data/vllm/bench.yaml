# Sources: vllm/benchmarks/serve.py and vllm/platforms/rocm.py in vLLM 0.32.0, and
# AMD-Ecosystem/ai-ecosystem docs/optimization/vllm-v1-optimization.rst at 2af4c60.

# How far below a published figure a sound node may be, in percent. This project's choice.
allowed_shortfall: 15

misses:
  - result: NO RESULT
    look_at: The error that vLLM printed for that load. Another process may hold GPU memory.
  - result: Every load is slow
    look_at: NUMA balancing, partitioned GPUs, power limits, temperature, and other jobs on the node.
  - result: Slow on eight GPUs, but not on one
    look_at: The links between the GPUs, and each GPU in turn. Tensor parallelism waits for the slowest.
  - result: One load is slow
    look_at: Run it again. If it stays slow and the others pass, suspect the software before the node.

serving_figures:
  - {figure: TTFT, meaning: "Time to first token: queuing and prefill, which reads the prompt", better: Lower}
  - {figure: TPOT, meaning: "Time per output token: the mean for each later token, in decode", better: Lower}
  - {figure: ITL, meaning: "Inter-token latency: the gap between two pieces of streamed output", better: Lower}
  - {figure: E2EL, meaning: "End-to-end latency: from sending a request to its last token", better: Lower}
  - figure: Output token throughput
    meaning: Generated tokens per second, over all requests
    better: Higher

faults:
  - symptom: vLLM stops at the start with "Free memory on device"
    remedy: Another process holds GPU memory. End it, or lower --gpu-memory-utilization.
  - symptom: vLLM finds no GPU
    remedy: Check that /dev/kfd exists on the host, and that both --device options were given.
  - symptom: '"Inconsistent GPU visibility env vars"'
    remedy: HIP_VISIBLE_DEVICES and CUDA_VISIBLE_DEVICES differ. Set only one.
  - symptom: '"wrong! device_gemm"'
    remedy: AITER has no GEMM (matrix multiplication) kernel for this shape. Set AITER_ONLINE_TUNE=1.
  - symptom: Your own model asks for "trust_remote_code=True"
    remedy: >-
      It needs Python from its repository, which would run as root with your token. Read that code,
      then add --trust-remote-code, and --revision with the commit that you read.
  - symptom: Requests fail, and the serving figures are all 0
    remedy: The server died or refused them, yet the benchmark ends with status 0. Read server.log.
  - symptom: The figures change from run to run
    remedy: Look for other jobs on the node, and check that NUMA balancing is off.
