# Sources: ROCm/ROCm docs/how-to/performance-validation/mi300x/vllm-benchmark.rst at 17d04124c, and
# ROCm/MAD models.json at the commit below. The digest is the one that AMD's release table links to.
image:
  tag: rocm/vllm:rocm6.2_mi300_ubuntu20.04_py3.9_vllm_0.6.4
  digest: sha256:ccbb74cc9e7adecb8f7bdab9555f7ac6fc73adb580836c2a35ca96ff471890d8
  date: "2024-10"
  components: {ROCm: 6.2.1, vLLM: 0.6.4, PyTorch: 2.5.0}
  driver: {supported: 6.0 to 30.10, lowest: 6.3.6, highest: 6.14.14}
  page: vllm-benchmark
  run_flags: [--shm-size, 128G, --security-opt, apparmor=unconfined]

mad:
  url: https://github.com/ROCm/MAD
  commit: 6e757ae7a228246e21cf335eb1a4735d843a9a3b

models:
  - id: llama-3.1-8b
    name: Llama 3.1 8B
    repo: meta-llama/Meta-Llama-3.1-8B-Instruct
    gated: true
    family: Llama
    precision: float16
    gpus: 1
    mad_tag: pyt_vllm_llama-3.1-8b
  - id: llama-3.1-70b
    name: Llama 3.1 70B
    repo: meta-llama/Meta-Llama-3.1-70B-Instruct
    gated: true
    family: Llama
    precision: float16
    gpus: 8
    mad_tag: pyt_vllm_llama-3.1-70b
  - id: llama-3.1-405b
    name: Llama 3.1 405B
    repo: meta-llama/Meta-Llama-3.1-405B-Instruct
    gated: true
    family: Llama
    precision: float16
    gpus: 8
    mad_tag: pyt_vllm_llama-3.1-405b
  - id: llama-2-7b
    name: Llama 2 7B
    repo: meta-llama/Llama-2-7b-chat-hf
    gated: true
    family: Llama
    precision: float16
    gpus: 1
    mad_tag: pyt_vllm_llama-2-7b
  - id: llama-2-70b
    name: Llama 2 70B
    repo: meta-llama/Llama-2-70b-chat-hf
    gated: true
    family: Llama
    precision: float16
    gpus: 8
    mad_tag: pyt_vllm_llama-2-70b
  - id: mixtral-8x7b
    name: Mixtral 8x7B
    repo: mistralai/Mixtral-8x7B-Instruct-v0.1
    gated: true
    family: Mistral
    precision: float16
    gpus: 8
    mad_tag: pyt_vllm_mixtral-8x7b
  - id: mixtral-8x22b
    name: Mixtral 8x22B
    repo: mistralai/Mixtral-8x22B-Instruct-v0.1
    gated: true
    family: Mistral
    precision: float16
    gpus: 8
    mad_tag: pyt_vllm_mixtral-8x22b
  - id: mistral-7b
    name: Mistral 7B
    repo: mistralai/Mistral-7B-Instruct-v0.3
    gated: true
    family: Mistral
    precision: float16
    gpus: 1
    mad_tag: pyt_vllm_mistral-7b
  - id: qwen2-7b
    name: Qwen2 7B
    repo: Qwen/Qwen2-7B-Instruct
    family: Qwen
    precision: float16
    gpus: 1
    mad_tag: pyt_vllm_qwen2-7b
  - id: qwen2-72b
    name: Qwen2 72B
    repo: Qwen/Qwen2-72B-Instruct
    family: Qwen
    precision: float16
    gpus: 8
    mad_tag: pyt_vllm_qwen2-72b
  - id: jais-13b
    name: JAIS 13B
    repo: core42/jais-13b-chat
    gated: true
    weight_files: "*.bin"
    remote_code: true
    family: JAIS
    precision: float16
    gpus: 1
    mad_tag: pyt_vllm_jais-13b
  - id: jais-30b
    name: JAIS 30B
    repo: core42/jais-30b-chat-v3
    gated: true
    weight_files: "*.bin"
    remote_code: true
    family: JAIS
    precision: float16
    gpus: 1
    mad_tag: pyt_vllm_jais-30b
  - id: llama-3.1-8b_fp8
    name: Llama 3.1 8B FP8
    repo: amd/Meta-Llama-3.1-8B-Instruct-FP8-KV
    family: Llama
    precision: float8
    gpus: 1
    mad_tag: pyt_vllm_llama-3.1-8b_fp8
  - id: llama-3.1-70b_fp8
    name: Llama 3.1 70B FP8
    repo: amd/Meta-Llama-3.1-70B-Instruct-FP8-KV
    family: Llama
    precision: float8
    gpus: 8
    mad_tag: pyt_vllm_llama-3.1-70b_fp8
  - id: llama-3.1-405b_fp8
    name: Llama 3.1 405B FP8
    repo: amd/Meta-Llama-3.1-405B-Instruct-FP8-KV
    family: Llama
    precision: float8
    gpus: 8
    mad_tag: pyt_vllm_llama-3.1-405b_fp8
  - id: mixtral-8x7b_fp8
    name: Mixtral 8x7B FP8
    repo: amd/Mixtral-8x7B-Instruct-v0.1-FP8-KV
    family: Mistral
    precision: float8
    gpus: 8
    mad_tag: pyt_vllm_mixtral-8x7b_fp8
  - id: mixtral-8x22b_fp8
    name: Mixtral 8x22B FP8
    repo: amd/Mixtral-8x22B-Instruct-v0.1-FP8-KV
    family: Mistral
    precision: float8
    gpus: 8
    mad_tag: pyt_vllm_mixtral-8x22b_fp8

# The rest describes scripts/vllm/vllm_benchmark_report.sh at that commit.
options:
  - option: -s
    values: latency, throughput, all
    effect: Which sweep to run. Any other word runs nothing, and reports no error.
  - option: -m
    values: A Hugging Face repository
    effect: The model. The part after the slash names the reports.
  - option: -g
    values: 1, 8
    effect: How many GPUs share the model. With 1, vLLM runs in eager mode, without graphs.
  - option: -d
    values: float16, float8
    effect: The precision. With float8, both the weights and the KV cache are FP8.

sweeps:
  - {report: latency, sweep: "Latency, prefill", load: Batches of 1 to 256, input: 128 and 2048, output: 1, rows: 18}
  - {report: latency, sweep: "Latency, decode", load: Batches of 1 to 256, input: 1, output: 128, rows: 9}
  - {report: throughput, sweep: Throughput, load: 30000 requests, input: 128, output: 128, rows: 1}
  - {report: throughput, sweep: Throughput, load: 3000 requests, input: 2048, output: 128, rows: 1}
  - {report: throughput, sweep: Throughput, load: 3000 requests, input: 128, output: 2048, rows: 1}
  - {report: throughput, sweep: Throughput, load: 1500 requests, input: 2048, output: 2048, rows: 1}

figures:
  - column: latency (ms)
    meaning: Mean time to finish the whole batch
    better: Lower
  - column: latency_per_tkn (ms)
    meaning: That time divided by the output length, but not by the batch size
    better: Lower
  - column: throughput_tot (tok/sec)
    meaning: Prompt and generated tokens per second
    better: Higher
  - column: throughput_gen (tok/sec)
    meaning: Generated tokens per second
    better: Higher
