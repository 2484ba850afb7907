# The image: AMD-Ecosystem/ai-ecosystem docs/data/docker-tags/vllm.yaml at 20bdf39, which gives no
# digest. The hyphens in the tag are real.
# AMD lists no models for this image. These are the ones in ROCm/MAD scripts/vllm/models.json at
# 31207d9 that have gfx942 settings in configs/default.yaml at 0b753d4 or extended.yaml at 1a30229.
# None needs --trust-remote-code: vLLM and Transformers 5.16 have all of their architectures.
# `other_attention` is the backend that vllm/platforms/rocm.py ranks next after ROCM_ATTN, or for
# Qwen3.5 the one measured in vLLM issue 56945.
image:
  tag: rocm/vllm:rocm10.2.0_ubuntu24.04_py3.14-pytorch_2.14.0_vllm-0.32.0
  date: "2026-11"
  components: {ROCm: 10.2.0, vLLM: 0.32.0, PyTorch: 2.14.0, Python: 3.14}
  # AMD's table ends at ROCm 10.0, which needs 30.10. Its page for this image links to 31.70.
  driver: {recommended: "31.70", supported: 30.10 or later, lowest: 6.14.14}
  run_flags: [--ipc=host]

# How `vllm bench throughput` is told the lengths. This version accepts --input-len and
# --output-len, but then measures its default lengths.
length_flags: {input: --random-input-len, output: --random-output-len}
warm_up_flags: [--num-warmups, 32]

models:
  - id: llama-3.1-8b
    name: Llama 3.1 8B
    repo: meta-llama/Llama-3.1-8B-Instruct
    gated: true
    family: Llama
    precision: float16
    gpus: 1
    flags: [--dtype, float16]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_FA
  - id: llama-3.1-8b_fp8
    name: Llama 3.1 8B FP8
    repo: amd/Llama-3.1-8B-Instruct-FP8-KV
    family: Llama
    precision: float8
    gpus: 1
    flags: [--dtype, float16]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_FA
  # ROCm/vllm docs/dev-docker/README.md serves it in float16 on eight GPUs. The other settings are
  # MAD's for Llama 3.3 70B FP8, which has the same architecture and quantization.
  - id: llama-3.1-70b_fp8
    name: Llama 3.1 70B FP8
    repo: amd/Llama-3.1-70B-Instruct-FP8-KV
    family: Llama
    precision: float8
    gpus: 8
    flags: [--dtype, float16, --attention-backend, ROCM_ATTN]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_FA
    note: >-
      MAD no longer lists this model. Its settings are those of Llama 3.3 70B FP8, which has the
      same architecture.
  - id: llama-3.1-405b
    name: Llama 3.1 405B
    repo: meta-llama/Llama-3.1-405B-Instruct
    gated: true
    family: Llama
    precision: float16
    gpus: 8
    flags: [--dtype, float16, --attention-backend, ROCM_ATTN]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_FA
  - id: llama-3.1-405b_fp8
    name: Llama 3.1 405B FP8
    repo: amd/Llama-3.1-405B-Instruct-FP8-KV
    family: Llama
    precision: float8
    gpus: 8
    flags: [--dtype, float16, --attention-backend, ROCM_ATTN]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_FA
  - id: llama-3.3-70b
    name: Llama 3.3 70B
    repo: meta-llama/Llama-3.3-70B-Instruct
    gated: true
    family: Llama
    precision: float16
    gpus: 8
    flags: [--dtype, float16, --attention-backend, ROCM_ATTN]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_FA
  - id: llama-3.3-70b_fp8
    name: Llama 3.3 70B FP8
    repo: amd/Llama-3.3-70B-Instruct-FP8-KV
    family: Llama
    precision: float8
    gpus: 8
    flags: [--dtype, float16, --attention-backend, ROCM_ATTN]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_FA
  - id: mixtral-8x7b
    name: Mixtral 8x7B
    repo: mistralai/Mixtral-8x7B-Instruct-v0.1
    gated: true
    family: Mistral
    precision: float16
    gpus: 8
    flags: [--dtype, float16]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_FA
  - id: mixtral-8x7b_fp8
    name: Mixtral 8x7B FP8
    repo: amd/Mixtral-8x7B-Instruct-v0.1-FP8-KV
    family: Mistral
    precision: float8
    gpus: 8
    flags: [--dtype, float16]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_FA
  - id: mixtral-8x22b
    name: Mixtral 8x22B
    repo: mistralai/Mixtral-8x22B-Instruct-v0.1
    gated: true
    family: Mistral
    precision: float16
    gpus: 8
    flags: [--dtype, float16, --attention-backend, ROCM_ATTN]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_FA
  - id: mixtral-8x22b_fp8
    name: Mixtral 8x22B FP8
    repo: amd/Mixtral-8x22B-Instruct-v0.1-FP8-KV
    family: Mistral
    precision: float8
    gpus: 8
    flags: [--dtype, float16, --attention-backend, ROCM_ATTN]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_FA
  - id: deepseek-r1
    name: DeepSeek R1 0528 FP8
    repo: deepseek-ai/DeepSeek-R1-0528
    family: DeepSeek
    precision: float8
    gpus: 8
    flags: [--block-size, 1]
    env: {VLLM_ROCM_USE_AITER: 1}
  - id: gpt-oss-20b
    name: GPT OSS 20B
    repo: openai/gpt-oss-20b
    family: GPT OSS
    precision: bfloat16
    gpus: 1
    flags: [--dtype, auto]
    env: {VLLM_ROCM_USE_AITER: 1}
  - id: gpt-oss-120b
    name: GPT OSS 120B
    repo: openai/gpt-oss-120b
    family: GPT OSS
    precision: bfloat16
    gpus: 8
    flags: [--block-size, 64, --attention-backend, ROCM_AITER_UNIFIED_ATTN]
    env: {VLLM_ROCM_USE_AITER: 1}
  - &example
    id: qwen3-8b
    name: Qwen3 8B
    repo: Qwen/Qwen3-8B
    family: Qwen
    precision: float16
    gpus: 1
    flags: [--dtype, float16]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_FA
  - id: qwen3-32b
    name: Qwen3 32B
    repo: Qwen/Qwen3-32B
    family: Qwen
    precision: float16
    gpus: 1
    flags: [--dtype, float16]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_FA
  - id: qwen3-30b-a3b
    name: Qwen3 30B A3B
    repo: Qwen/Qwen3-30B-A3B-Thinking-2507
    family: Qwen
    precision: float16
    gpus: 1
    flags: [--dtype, float16]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_FA
  - id: qwen3-30b-a3b_fp8
    name: Qwen3 30B A3B FP8
    repo: Qwen/Qwen3-30B-A3B-Thinking-2507-FP8
    family: Qwen
    precision: float8
    gpus: 1
    flags: [--dtype, float16]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_FA
  - id: qwen3-235b-a22b
    name: Qwen3 235B A22B
    repo: Qwen/Qwen3-235B-A22B-Thinking-2507
    family: Qwen
    precision: bfloat16
    gpus: 8
    flags: [--enable-expert-parallel]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_FA
  - id: qwen3-235b-a22b_fp8
    name: Qwen3 235B A22B FP8
    repo: Qwen/Qwen3-235B-A22B-Thinking-2507-FP8
    family: Qwen
    precision: float8
    gpus: 8
    flags: [--enable-expert-parallel]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_FA
  - id: qwen3.5-397b-a17b
    name: Qwen3.5 397B A17B
    repo: Qwen/Qwen3.5-397B-A17B
    family: Qwen
    precision: bfloat16
    gpus: 8
    flags: [--enable-expert-parallel]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_UNIFIED_ATTN
  - id: qwen3.5-397b-a17b_fp8
    name: Qwen3.5 397B A17B FP8
    repo: Qwen/Qwen3.5-397B-A17B-FP8
    family: Qwen
    precision: float8
    gpus: 8
    flags: [--enable-expert-parallel]
    env: {VLLM_ROCM_USE_AITER: 1}
    other_attention: ROCM_AITER_UNIFIED_ATTN
  - id: minimax-m2.7
    name: MiniMax M2.7
    repo: MiniMaxAI/MiniMax-M2.7
    family: MiniMax
    precision: float8
    gpus: 4
    flags: [--dtype, float16, --attention-backend, ROCM_AITER_FA]
    env: {VLLM_ROCM_USE_AITER: 1, VLLM_ROCM_SHUFFLE_KV_CACHE_LAYOUT: 1}

# The model for pages that have no picker: small, and with no gate.
model: *example
