# Sources: ROCm/legacy-rocm-build, docs/data/how-to/rocm-for-ai/inference/previous-versions/
# vllm_0.11.1_20251103-benchmark-models.yaml at fbd9c0f, less its two float4 models, which need an
# MI350X or MI355X.
# That list leaves --dtype at auto, which is mostly bfloat16. Here a model gets float16 where
# ROCm/MAD scripts/vllm/configs at 0b753d4 chooses it for gfx942, and is otherwise called bfloat16.
image:
  tag: rocm/vllm:rocm7.0.0_vllm_0.11.1_20251103
  digest: sha256:8d60429043d4d00958da46039a1de0d9b82df814d45da482497eef26a6076506
  date: "2025-11"
  components: {ROCm: 7.0.0, vLLM: 0.11.1, PyTorch: 2.9.0, hipBLASLt: 1.0.0}
  driver: {supported: 6.2 to 31.50, lowest: 6.8.5, highest: 7.1.3}
  run_flags: [--shm-size, 16G, --security-opt, apparmor=unconfined]

# How `vllm bench throughput` is told the lengths.
length_flags: {input: --input-len, output: --output-len}
# That command has no flag for a warm-up yet.
warm_up_flags: []

models:
  - id: llama-3.1-8b
    name: Llama 3.1 8B
    repo: meta-llama/Llama-3.1-8B-Instruct
    gated: true
    family: Llama
    precision: float16
    gpus: 1
    flags: [--dtype, float16, --max-model-len, 8192, --max-num-batched-tokens, 131072]
  - id: llama-3.1-8b_fp8
    name: Llama 3.1 8B FP8
    repo: amd/Llama-3.1-8B-Instruct-FP8-KV
    family: Llama
    precision: float8
    gpus: 1
    flags: [--dtype, float16, --max-model-len, 8192, --max-num-batched-tokens, 131072, --kv-cache-dtype, fp8]
  # Not in AMD's list, but AMD published figures for it on this image. Flags as for the 405B FP8.
  - id: llama-3.1-70b_fp8
    name: Llama 3.1 70B FP8
    repo: amd/Llama-3.1-70B-Instruct-FP8-KV
    family: Llama
    precision: float8
    gpus: 8
    flags: [--dtype, float16, --max-model-len, 8192, --max-num-batched-tokens, 131072, --kv-cache-dtype, fp8]
  - id: llama-3.1-405b
    name: Llama 3.1 405B
    repo: meta-llama/Llama-3.1-405B-Instruct
    gated: true
    family: Llama
    precision: float16
    gpus: 8
    flags: [--dtype, float16, --max-model-len, 8192, --max-num-batched-tokens, 131072]
  - id: llama-3.1-405b_fp8
    name: Llama 3.1 405B FP8
    repo: amd/Llama-3.1-405B-Instruct-FP8-KV
    family: Llama
    precision: float8
    gpus: 8
    flags: [--dtype, float16, --max-model-len, 8192, --max-num-batched-tokens, 131072, --kv-cache-dtype, fp8]
  - id: llama-3.3-70b
    name: Llama 3.3 70B
    repo: meta-llama/Llama-3.3-70B-Instruct
    gated: true
    family: Llama
    precision: float16
    gpus: 8
    flags: [--dtype, float16, --max-model-len, 8192, --max-num-batched-tokens, 131072]
  - id: llama-3.3-70b_fp8
    name: Llama 3.3 70B FP8
    repo: amd/Llama-3.3-70B-Instruct-FP8-KV
    family: Llama
    precision: float8
    gpus: 8
    flags: [--dtype, float16, --max-model-len, 8192, --max-num-batched-tokens, 131072, --kv-cache-dtype, fp8]
  - id: llama-4-scout-17b-16e
    name: Llama 4 Scout 17Bx16E
    repo: meta-llama/Llama-4-Scout-17B-16E-Instruct
    gated: true
    family: Llama
    precision: bfloat16
    gpus: 8
    flags: [--max-model-len, 8192, --max-num-batched-tokens, 32768]
    note: &llama4 AMD reports that Llama 4 is slower on this image, because of vLLM issue 26320.
  - id: llama-4-maverick-17b-128e
    name: Llama 4 Maverick 17Bx128E
    repo: meta-llama/Llama-4-Maverick-17B-128E-Instruct
    gated: true
    family: Llama
    precision: bfloat16
    gpus: 8
    flags: [--max-model-len, 8192, --max-num-batched-tokens, 32768]
    note: *llama4
  - id: llama-4-maverick-17b-128e_fp8
    name: Llama 4 Maverick 17Bx128E FP8
    repo: meta-llama/Llama-4-Maverick-17B-128E-Instruct-FP8
    gated: true
    family: Llama
    precision: float8
    gpus: 8
    flags: [--max-model-len, 8192, --max-num-batched-tokens, 131072, --kv-cache-dtype, fp8]
    note: *llama4
  - id: llama-2-70b
    name: Llama 2 70B
    repo: meta-llama/Llama-2-70b-chat-hf
    gated: true
    family: Llama
    precision: float16
    gpus: 8
    flags: [--dtype, float16, --max-model-len, 4096, --max-num-batched-tokens, 4096]
  - id: deepseek-r1
    name: DeepSeek R1 0528 FP8
    repo: deepseek-ai/DeepSeek-R1-0528
    family: DeepSeek
    precision: float8
    gpus: 8
    # AITER is on in this image, and its attention for this model takes no other block size.
    flags: [--block-size, 1, --max-model-len, 8192, --max-num-batched-tokens, 131072, --kv-cache-dtype, fp8]
  - id: gpt-oss-20b
    name: GPT OSS 20B
    repo: openai/gpt-oss-20b
    family: GPT OSS
    precision: bfloat16
    gpus: 1
    flags: [--max-model-len, 8192, --max-num-batched-tokens, 8192]
  - id: gpt-oss-120b
    name: GPT OSS 120B
    repo: openai/gpt-oss-120b
    family: GPT OSS
    precision: bfloat16
    gpus: 8
    flags: [--max-model-len, 8192, --max-num-batched-tokens, 8192]
  - id: mixtral-8x7b
    name: Mixtral 8x7B
    repo: mistralai/Mixtral-8x7B-Instruct-v0.1
    gated: true
    family: Mistral
    precision: float16
    gpus: 8
    flags: [--dtype, float16, --max-model-len, 8192, --max-num-batched-tokens, 32768]
  - id: mixtral-8x7b_fp8
    name: Mixtral 8x7B FP8
    repo: amd/Mixtral-8x7B-Instruct-v0.1-FP8-KV
    family: Mistral
    precision: float8
    gpus: 8
    flags: [--dtype, float16, --max-model-len, 8192, --max-num-batched-tokens, 32768, --kv-cache-dtype, fp8]
  - id: mixtral-8x22b
    name: Mixtral 8x22B
    repo: mistralai/Mixtral-8x22B-Instruct-v0.1
    gated: true
    family: Mistral
    precision: float16
    gpus: 8
    flags: [--dtype, float16, --max-model-len, 8192, --max-num-batched-tokens, 65536]
  - id: mixtral-8x22b_fp8
    name: Mixtral 8x22B FP8
    repo: amd/Mixtral-8x22B-Instruct-v0.1-FP8-KV
    family: Mistral
    precision: float8
    gpus: 8
    flags: [--dtype, float16, --max-model-len, 8192, --max-num-batched-tokens, 65536, --kv-cache-dtype, fp8]
  - &example
    id: qwen3-8b
    name: Qwen3 8B
    repo: Qwen/Qwen3-8B
    family: Qwen
    precision: float16
    gpus: 1
    flags: [--dtype, float16, --max-model-len, 8192, --max-num-batched-tokens, 40960]
  - id: qwen3-32b
    name: Qwen3 32B
    repo: Qwen/Qwen3-32B
    family: Qwen
    precision: float16
    gpus: 1
    flags: [--dtype, float16, --max-model-len, 8192, --max-num-batched-tokens, 40960]
  - id: qwen3-30b-a3b
    name: Qwen3 30B A3B
    repo: Qwen/Qwen3-30B-A3B
    family: Qwen
    precision: float16
    gpus: 1
    flags: [--dtype, float16, --max-model-len, 8192, --max-num-batched-tokens, 40960]
  - id: qwen3-30b-a3b_fp8
    name: Qwen3 30B A3B FP8
    repo: Qwen/Qwen3-30B-A3B-FP8
    family: Qwen
    precision: float8
    gpus: 1
    flags: [--max-model-len, 8192, --max-num-batched-tokens, 40960, --kv-cache-dtype, fp8]
  - id: qwen3-235b-a22b
    name: Qwen3 235B A22B
    repo: Qwen/Qwen3-235B-A22B
    family: Qwen
    precision: bfloat16
    gpus: 8
    flags: [--max-model-len, 8192, --max-num-batched-tokens, 40960]
  - id: qwen3-235b-a22b_fp8
    name: Qwen3 235B A22B FP8
    repo: Qwen/Qwen3-235B-A22B-FP8
    family: Qwen
    precision: float8
    gpus: 8
    # Split eight ways, an expert no longer fills whole FP8 blocks: vLLM issue 17569.
    flags: [--enable-expert-parallel, --max-model-len, 8192, --max-num-batched-tokens, 40960, --kv-cache-dtype, fp8]
  - id: phi-4
    name: Phi-4
    repo: microsoft/phi-4
    family: Phi
    precision: bfloat16
    gpus: 1
    flags: [--max-model-len, 8192, --max-num-batched-tokens, 16384]

# The model for pages that have no picker: small, and with no gate.
model: *example
