# Published figures. All but the last entry are AMD's, for
# amd/Llama-3.1-70B-Instruct-FP8-KV and amd/Llama-3.1-405B-Instruct-FP8-KV
# on 8 x MI300X, copied as printed. None was measured by this project.
throughput_source: AMD, on its performance results page and in ROCm/vllm
throughput_url: &results_page https://www.amd.com/en/developer/resources/rocm-hub/dev-ai/performance-results.html
latency_source: AMD, in ROCm/vllm at 7545048a0
latency_url: https://github.com/ROCm/vllm/blob/7545048a0/docs/dev-docker/README.md

sources:
  - vLLM: 0.7.3
    image: rocm/vllm-dev:main
    built: 2025-03-25
    source: ROCm/vllm, docs/dev-docker/README.md at 25070a184
  - vLLM: 0.9.1
    image: rocm/vllm-dev:main
    built: 2025-07-15
    source: ROCm/vllm, docs/dev-docker/README.md at 7545048a0
  - vLLM: 0.10.1
    image: rocm/vllm
    built: 2025-09-09
    source: AMD's performance results page, September 2025
  - vLLM: 0.10.2
    image: rocm/vllm
    built: 2025-10-06
    source: AMD's performance results page, October 2025
  - vLLM: 0.11.1
    image: rocm/vllm
    built: 2025-11-03
    source: AMD's performance results page, November 2025

# Output tokens per second. `prompts` is also --max-num-seqs.
throughput:
  - {model: 70B, input: 128, output: 2048, prompts: 3200, vLLM: 0.7.3, tokens_per_second: 15684.7}
  - {model: 70B, input: 128, output: 2048, prompts: 3200, vLLM: 0.9.1, tokens_per_second: 12638.9}
  - {model: 70B, input: 128, output: 2048, prompts: 3200, vLLM: 0.10.1, tokens_per_second: 13818.7}
  - {model: 70B, input: 128, output: 2048, prompts: 3200, vLLM: 0.10.2, tokens_per_second: 13212.5}
  - &70B-128-2048 {model: 70B, input: 128, output: 2048, prompts: 3200, vLLM: 0.11.1, tokens_per_second: 13279.6}
  - {model: 70B, input: 128, output: 4096, prompts: 1500, vLLM: 0.7.3, tokens_per_second: 11761.5}
  - {model: 70B, input: 128, output: 4096, prompts: 1500, vLLM: 0.9.1, tokens_per_second: 10756.8}
  - {model: 70B, input: 128, output: 4096, prompts: 1500, vLLM: 0.10.1, tokens_per_second: 11612.0}
  - {model: 70B, input: 128, output: 4096, prompts: 1500, vLLM: 0.10.2, tokens_per_second: 11312.8}
  - &70B-128-4096 {model: 70B, input: 128, output: 4096, prompts: 1500, vLLM: 0.11.1, tokens_per_second: 11449.7}
  - {model: 70B, input: 500, output: 2000, prompts: 2000, vLLM: 0.7.3, tokens_per_second: 12895.9}
  - {model: 70B, input: 500, output: 2000, prompts: 2000, vLLM: 0.9.1, tokens_per_second: 10691.7}
  - {model: 70B, input: 500, output: 2000, prompts: 2000, vLLM: 0.10.1, tokens_per_second: 11408.7}
  - {model: 70B, input: 500, output: 2000, prompts: 2000, vLLM: 0.10.2, tokens_per_second: 11376.7}
  - &70B-500-2000 {model: 70B, input: 500, output: 2000, prompts: 2000, vLLM: 0.11.1, tokens_per_second: 11347.4}
  - {model: 70B, input: 2048, output: 2048, prompts: 1500, vLLM: 0.7.3, tokens_per_second: 8380.7}
  - {model: 70B, input: 2048, output: 2048, prompts: 1500, vLLM: 0.9.1, tokens_per_second: 7354.9}
  - {model: 70B, input: 2048, output: 2048, prompts: 1500, vLLM: 0.10.1, tokens_per_second: 7800.5}
  - {model: 70B, input: 2048, output: 2048, prompts: 1500, vLLM: 0.10.2, tokens_per_second: 7252.1}
  - &70B-2048-2048 {model: 70B, input: 2048, output: 2048, prompts: 1500, vLLM: 0.11.1, tokens_per_second: 7651.7}
  - {model: 405B, input: 128, output: 2048, prompts: 1500, vLLM: 0.7.3, tokens_per_second: 4218.6}
  - {model: 405B, input: 128, output: 2048, prompts: 1500, vLLM: 0.9.1, tokens_per_second: 3912.8}
  - {model: 405B, input: 128, output: 2048, prompts: 1500, vLLM: 0.10.1, tokens_per_second: 4134.0}
  - {model: 405B, input: 128, output: 2048, prompts: 1500, vLLM: 0.10.2, tokens_per_second: 4201.7}
  - &405B-128-2048 {model: 405B, input: 128, output: 2048, prompts: 1500, vLLM: 0.11.1, tokens_per_second: 3816.8}
  - {model: 405B, input: 128, output: 4096, prompts: 1500, vLLM: 0.7.3, tokens_per_second: 3326.2}
  - {model: 405B, input: 128, output: 4096, prompts: 1500, vLLM: 0.9.1, tokens_per_second: 3084.7}
  - {model: 405B, input: 128, output: 4096, prompts: 1500, vLLM: 0.10.1, tokens_per_second: 3177.6}
  - {model: 405B, input: 128, output: 4096, prompts: 1500, vLLM: 0.10.2, tokens_per_second: 3176.3}
  - &405B-128-4096 {model: 405B, input: 128, output: 4096, prompts: 1500, vLLM: 0.11.1, tokens_per_second: 3099.6}
  - {model: 405B, input: 500, output: 2000, prompts: 2000, vLLM: 0.7.3, tokens_per_second: 3113.4}
  - {model: 405B, input: 500, output: 2000, prompts: 2000, vLLM: 0.9.1, tokens_per_second: 2935.9}
  - {model: 405B, input: 500, output: 2000, prompts: 2000, vLLM: 0.10.1, tokens_per_second: 3034.1}
  - {model: 405B, input: 500, output: 2000, prompts: 2000, vLLM: 0.10.2, tokens_per_second: 2992.0}
  - &405B-500-2000 {model: 405B, input: 500, output: 2000, prompts: 2000, vLLM: 0.11.1, tokens_per_second: 3026.1}
  - {model: 405B, input: 2048, output: 2048, prompts: 500, vLLM: 0.7.3, tokens_per_second: 2112.1}
  - {model: 405B, input: 2048, output: 2048, prompts: 500, vLLM: 0.9.1, tokens_per_second: 2191.5}
  - {model: 405B, input: 2048, output: 2048, prompts: 500, vLLM: 0.10.1, tokens_per_second: 2214.2}
  - {model: 405B, input: 2048, output: 2048, prompts: 500, vLLM: 0.10.2, tokens_per_second: 2153.7}
  - &405B-2048-2048 {model: 405B, input: 2048, output: 2048, prompts: 500, vLLM: 0.11.1, tokens_per_second: 2196.4}

# Seconds per batch with vLLM 0.9.1, for 2048 output tokens.
latency:
  - {model: 70B, input: 128, batch: 1, seconds: 17.236}
  - {model: 70B, input: 128, batch: 2, seconds: 18.057}
  - {model: 70B, input: 128, batch: 4, seconds: 18.450}
  - {model: 70B, input: 128, batch: 8, seconds: 19.677}
  - {model: 70B, input: 128, batch: 16, seconds: 22.072}
  - {model: 70B, input: 128, batch: 32, seconds: 24.932}
  - {model: 70B, input: 128, batch: 64, seconds: 33.287}
  - {model: 70B, input: 128, batch: 128, seconds: 46.484}
  - {model: 70B, input: 2048, batch: 1, seconds: 17.500}
  - {model: 70B, input: 2048, batch: 2, seconds: 18.055}
  - {model: 70B, input: 2048, batch: 4, seconds: 18.858}
  - {model: 70B, input: 2048, batch: 8, seconds: 20.161}
  - {model: 70B, input: 2048, batch: 16, seconds: 22.347}
  - {model: 70B, input: 2048, batch: 32, seconds: 25.966}
  - {model: 70B, input: 2048, batch: 64, seconds: 35.324}
  - {model: 70B, input: 2048, batch: 128, seconds: 52.394}
  - {model: 405B, input: 128, batch: 1, seconds: 48.453}
  - {model: 405B, input: 128, batch: 2, seconds: 49.268}
  - {model: 405B, input: 128, batch: 4, seconds: 51.136}
  - {model: 405B, input: 128, batch: 8, seconds: 54.226}
  - {model: 405B, input: 128, batch: 16, seconds: 57.274}
  - {model: 405B, input: 128, batch: 32, seconds: 68.901}
  - {model: 405B, input: 128, batch: 64, seconds: 88.631}
  - {model: 405B, input: 128, batch: 128, seconds: 117.027}
  - {model: 405B, input: 2048, batch: 1, seconds: 48.362}
  - {model: 405B, input: 2048, batch: 2, seconds: 49.121}
  - {model: 405B, input: 2048, batch: 4, seconds: 52.347}
  - {model: 405B, input: 2048, batch: 8, seconds: 54.471}
  - {model: 405B, input: 2048, batch: 16, seconds: 57.841}
  - {model: 405B, input: 2048, batch: 32, seconds: 70.538}
  - {model: 405B, input: 2048, batch: 64, seconds: 91.452}
  - {model: 405B, input: 2048, batch: 128, seconds: 125.471}

# What the speed check runs. A model belongs here only if its figures come with their command.
# The Llama flags are the ones in ROCm/vllm docs/dev-docker/README.md at 040de12 that vLLM still has.
references:
  - &amd
    id: llama-3.1-70b_fp8
    name: Llama 3.1 70B FP8
    repo: amd/Llama-3.1-70B-Instruct-FP8-KV
    family: Eight GPUs
    gpus: 8
    env: {VLLM_ROCM_USE_AITER: 1}
    flags: [--dtype, float16, --kv-cache-dtype, fp8, --max-model-len, 8192, --max-num-batched-tokens, 131072,
            --gpu-memory-utilization, 0.9, --disable-detokenize]
    publisher: AMD
    url: *results_page
    vLLM: 0.11.1
    caveat: AMD gives no engine flags for that release, so these are the ones that it gave for 0.10.0.
    if_passed: This node is as fast as it should be.
    loads: [*70B-128-2048, *70B-128-4096, *70B-500-2000, *70B-2048-2048]
  - <<: *amd
    id: llama-3.1-405b_fp8
    name: Llama 3.1 405B FP8
    repo: amd/Llama-3.1-405B-Instruct-FP8-KV
    loads: [*405B-128-2048, *405B-128-4096, *405B-500-2000, *405B-2048-2048]
  # The column "Tuned Config". vLLM 0.32.0 still ships that configuration, which applies with AITER off.
  - id: qwen3-30b-a3b_fp8
    name: Qwen3 30B A3B FP8
    repo: Qwen/Qwen3-30B-A3B-FP8
    family: One GPU
    gpus: 1
    env: {VLLM_ROCM_USE_AITER: 0}
    flags: [--kv-cache-dtype, fp8, --max-model-len, 32768, --gpu-memory-utilization, 0.95]
    publisher: a vLLM contributor's pull request
    url: https://github.com/vllm-project/vllm/pull/17530
    vLLM: as of May 2025
    caveat: >-
      They are not AMD's, and vLLM has changed much since, so take them as a floor: this finds a GPU
      that is far too slow, and tests only the first of the node's GPUs.
    if_passed: This GPU reaches the floor.
    loads:
      - {input: 1000, output: 2000, prompts: 200, tokens_per_second: 4336.96}
      - {input: 5000, output: 1000, prompts: 200, tokens_per_second: 1924.98}
      - {input: 10000, output: 500, prompts: 200, tokens_per_second: 678.94}
