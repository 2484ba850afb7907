# Sources: envs.py, config/, engine/arg_utils.py and platforms/rocm.py in vLLM 0.11.2 and 0.32.0;
# AMD's two guides below; ROCm/ROCm inference-optimization/workload.rst at e396b4898.
# `checked_against` is the vLLM whose source the tables were last read against.
checked_against: 0.32.0
guides:
  vllm: github.com/AMD-Ecosystem/ai-ecosystem/blob/fc7b7bf/docs/optimization/vllm-v1-optimization.rst
  workload: github.com/AMD-Ecosystem/ai-ecosystem/blob/fc7b7bf/docs/optimization/workload-optimization.rst

prompts: 512

symptoms:
  - {you_see: Preemptions in the server's log, it_means: The KV cache is full, try: "An FP8 KV cache, a shorter --max-model-len, or fewer sequences"}
  - {you_see: Gaps between kernels in a trace, it_means: The GPU waits for the CPU, try: "Graphs, and larger batches"}
  - {you_see: GEMMs lead the profile, it_means: Most time goes into multiplying by the weights, try: "AITER, FP8 weights, then TunableOp"}
  - {you_see: Attention leads the profile, it_means: Contexts are long, try: "Another attention backend, and an FP8 KV cache"}
  - {you_see: All-reduce leads the profile, it_means: The GPUs wait for each other, try: "More copies of the model, on fewer GPUs each"}
  - {you_see: Output stalls when a long prompt arrives, it_means: Prefill crowds out decode, try: A lower --max-num-batched-tokens}

engine:
  - option: --max-num-seqs
    default: 1024
    advice: The limit on concurrency. Raise it to 2048 or 4096 for throughput. Lower it to 128 or 256 to save memory.
  - option: --max-num-batched-tokens
    default: 16384
    advice: >-
      The most tokens in one step. Higher shortens the TTFT of long prompts, and lower keeps other
      users' TPOT steady. Use 32768 or more for batch jobs. With 0.11.2, a server's default is 8192.
  - option: --max-model-len
    default: The model's limit
    advice: Lower it to your longest prompt plus output, to save memory.
  - option: --gpu-memory-utilization
    default: 0.92
    advice: Up to 0.95 gives a larger KV cache. Use 0.45 each for two servers on one GPU. With 0.11.2, the default is 0.9.
  - option: --dtype
    default: auto
    advice: AMD's benchmarks use float16 for Llama and Mixtral. Leave large Qwen models in bfloat16, or they lose accuracy.
  - option: --performance-mode
    default: balanced
    advice: Choose interactivity for a few users who wait for each token, or throughput for many.

variables:
  - variable: VLLM_ROCM_USE_AITER_MOE=0
    versions: 0.11.2, 0.32.0
    effect: Turns one AITER family off again. Others end in _LINEAR, _RMSNORM, _MLA and _MHA.
  - variable: VLLM_ROCM_QUICK_REDUCE_QUANTIZATION=FP
    versions: 0.11.2, 0.32.0
    effect: Speeds up large all-reduce calls on 4 to 8 GPUs. INT8, INT6 and INT4 cost accuracy.
  - variable: VLLM_ROCM_SHUFFLE_KV_CACHE_LAYOUT=1
    versions: 0.32.0
    effect: Helps the ROCM_AITER_FA backend at a concurrency of 32 or more.

backends:
  - {backend: ROCM_ATTN, suits: "Llama, Mistral, Qwen and most others", chosen: "By default, with or without AITER"}
  - {backend: ROCM_AITER_FA, suits: The same models, chosen: When you ask for it}
  - {backend: ROCM_AITER_UNIFIED_ATTN, suits: GPT OSS, chosen: When you ask for it}
  - {backend: ROCM_AITER_MLA, suits: "DeepSeek V3 and R1, and Kimi", chosen: "By default, with AITER"}
  - {backend: TRITON_MLA, suits: The same models, chosen: "By default, without AITER"}

graphs:
  - {mode: FULL_AND_PIECEWISE, records: "A decode step as one graph. A step with prefill in pieces, with attention outside them.", use: "The default, and usually the fastest. It takes the most memory."}
  - {mode: FULL_DECODE_ONLY, records: A decode step as one graph. Prefill runs with none., use: "When memory is short, or prompts are short."}
  - {mode: PIECEWISE, records: "Every step in pieces, with attention outside them.", use: When an attention backend misbehaves in a graph.}
  - {mode: FULL, records: Every step as one graph., use: "Small models with short prompts. ROCM_AITER_FA and the MLA backends cannot do it."}
  - {mode: NONE, records: Nothing., use: Debugging.}

quantization:
  - method: FP8 checkpoint
    bits: 8
    notes: The first choice for a service. AMD's models with FP8-KV in their names also carry scales for the KV cache.
  - method: FP8 at load, one scale for each tensor
    flag: --quantization fp8_per_tensor
    bits: 8
    notes: Works from any 16-bit checkpoint, and adds to every start.
  - method: FP8 at load, one scale for each channel
    flag: --quantization fp8_per_channel
    bits: 8
    notes: Finer scales lose less accuracy. Older versions call it ptpc_fp8.
  - method: AWQ or GPTQ checkpoint
    bits: 4
    notes: The arithmetic stays at 16 bits, so choose it to make a model fit, not for throughput.
  - method: MXFP4 checkpoint
    bits: 4
    notes: The MI300X has no hardware for it. Checkpoints made for the MI350X gain no speed here.

removed:
  - {setting: --num-scheduler-steps, gone_by: 0.11.2, instead: Nothing. 0.32.0 schedules asynchronously where it can.}
  - {setting: --max-seq-len-to-capture, gone_by: 0.11.2, instead: Nothing}
  - {setting: --quantization-param-path, gone_by: 0.11.2, instead: Use a model that carries its own scales.}
  - {setting: VLLM_USE_TRITON_FLASH_ATTN, gone_by: 0.11.2, instead: --attention-backend}
  - {setting: VLLM_USE_V1, gone_by: 0.11.2, instead: Nothing. There is one engine.}
  - {setting: VLLM_ATTENTION_BACKEND, gone_by: 0.32.0, instead: --attention-backend}
  - {setting: VLLM_ALL2ALL_BACKEND, gone_by: 0.32.0, instead: --all2all-backend}
  - {setting: VLLM_TORCH_PROFILER_DIR, gone_by: 0.32.0, instead: --profiler-config}
  - {setting: --quantization ptpc_fp8, gone_by: 0.32.0, instead: --quantization fp8_per_channel}
  - {setting: --calculate-kv-scales, gone_by: 0.32.0, instead: Use a model that carries its own scales.}
  - {setting: --swap-space, gone_by: 0.32.0, instead: Nothing}
  - {setting: --disable-log-requests, gone_by: 0.32.0, instead: Nothing. Requests are not logged by default.}

profilers:
  - {question: "Which operators take the time?", tool: PyTorch profiler}
  - {question: "Which GPU kernels take the time?", tool: rocprofv3}
  - {question: "Why is this one kernel slow?", tool: "ROCm Compute Profiler, once called Omniperf"}
  - {question: "What is the CPU doing while the GPU waits?", tool: "ROCm Systems Profiler, once called Omnitrace"}

triton:
  - knob: BLOCK_M, BLOCK_N, BLOCK_K
    advice: Choose tiles that give 1024 workgroups or more, so that all 304 compute units have work.
  - knob: num_stages
    advice: Use 2 for a kernel with one GEMM, and 1 for a kernel with two or none. Advice from 2024 says 0, which is out of date.
  - knob: waves_per_eu
    advice: Asks the compiler to use fewer registers. It helps when a kernel only just misses the next level of occupancy.
  - knob: matrix_instr_nonkdim
    advice: The size of the matrix instruction, 16 or 32. For GEMMs, 16 usually wins.
