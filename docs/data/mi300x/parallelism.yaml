# Source of the advice and of the layouts: AMD-Ecosystem/ai-ecosystem
# docs/optimization/vllm-v1-optimization.rst at fc7b7bf. DeepSeek's other flags are ROCm/MAD's.
advice:
  - {model: "Dense, and fits one GPU", example: "Qwen3 8B, Llama 70B in FP8", few_requests: "TP, if each must finish sooner", many_requests: DP}
  - {model: "Dense, and needs the node", example: Llama 405B, few_requests: TP, many_requests: TP}
  - {model: "MoE, with 3% or more of its experts used for a token", example: "DeepSeek R1, Qwen3 235B", few_requests: "TP, with or without EP", many_requests: DP with EP}
  - {model: "MoE, with under 1% used", example: Llama 4 Maverick, few_requests: TP without EP, many_requests: DP without EP}

# Requests at a time, and how many to send in all.
loads:
  few: {concurrency: 64, prompts: 320}
  many: {concurrency: 512, prompts: 2560}

layouts:
  - &dense
    id: qwen3-8b-tp8
    name: Qwen3 8B
    layout: "Qwen3 8B, TP 8"
    family: Dense
    repo: Qwen/Qwen3-8B
    gpus: 8
    flags: [--tensor-parallel-size, 8]
  - <<: *dense
    id: qwen3-8b-dp8
    layout: "Qwen3 8B, DP 8"
    flags: [--data-parallel-size, 8]
  - &experts
    id: deepseek-r1-tp8
    name: DeepSeek R1
    layout: "DeepSeek R1, TP 8"
    family: Mixture of experts
    repo: deepseek-ai/DeepSeek-R1-0528
    gpus: 8
    flags: [--tensor-parallel-size, 8, --block-size, 1]
  - <<: *experts
    id: deepseek-r1-tp8-ep
    layout: "DeepSeek R1, TP 8 with EP"
    flags: [--tensor-parallel-size, 8, --enable-expert-parallel, --block-size, 1]
  - <<: *experts
    id: deepseek-r1-dp8-ep
    layout: "DeepSeek R1, DP 8 with EP"
    flags: [--data-parallel-size, 8, --enable-expert-parallel, --block-size, 1]
