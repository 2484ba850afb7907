# Sources: envs.py, engine/arg_utils.py and platforms/rocm.py in vLLM 0.11.2 and 0.32.0;
# AMD-Ecosystem/ai-ecosystem docs/optimization/vllm-v1-optimization.rst at 2af4c60 and
# workload-optimization.rst at 70d61f6; ROCm/ROCm inference-optimization/workload.rst at e396b4898.
engine:
  - option: --max-num-seqs
    default: 1024
    advice: Raise it to 2048 or 4096 for throughput. Lower it to 128 or 256 to save memory.
  - option: --max-num-batched-tokens
    default: 16384
    advice: Use 32768 or more for batch jobs. With 0.11.2, a server's default is 8192.
  - option: --max-model-len
    default: The model's limit
    advice: Lower it to your longest prompt plus output, to save memory.
  - option: --gpu-memory-utilization
    default: 0.92
    advice: Up to 0.95 gives a larger KV cache. Use 0.45 each for two servers on one GPU. With 0.11.2, the default is 0.9.
  - option: --dtype
    default: auto
    advice: AMD's benchmarks use float16 for Llama and Mixtral. Leave large Qwen models in bfloat16, or they lose accuracy.
  - option: --enforce-eager
    default: Not set
    advice: Turns graphs off. It starts faster and runs slower, so keep it for debugging.

variables:
  - variable: VLLM_ROCM_USE_AITER=1
    versions: 0.11.2, 0.32.0
    effect: Turns on AITER's kernels.
  - variable: VLLM_ROCM_USE_AITER_MOE=0
    versions: 0.11.2, 0.32.0
    effect: Turns one AITER family off again. Others end in _LINEAR, _RMSNORM, _MLA and _MHA.
  - variable: VLLM_ROCM_QUICK_REDUCE_QUANTIZATION=FP
    versions: 0.11.2, 0.32.0
    effect: Speeds up large all-reduce calls on 4 to 8 GPUs. INT8, INT6 and INT4 cost accuracy.
  - variable: VLLM_ROCM_SHUFFLE_KV_CACHE_LAYOUT=1
    versions: 0.32.0
    effect: Helps the ROCM_AITER_FA backend at 32 or more concurrent requests.

backends:
  - {backend: ROCM_AITER_FA, suits: "Llama, Mistral, Mixtral and Qwen"}
  - {backend: ROCM_ATTN, suits: "Runs without AITER. MAD also chooses it for large Llama and Mixtral models."}
  - {backend: ROCM_AITER_MLA, suits: "DeepSeek V3 and R1, and Kimi"}
  - {backend: ROCM_AITER_UNIFIED_ATTN, suits: GPT OSS}

removed:
  - {setting: --num-scheduler-steps, gone_by: 0.11.2, instead: Nothing. 0.32.0 schedules asynchronously where it can.}
  - {setting: --max-seq-len-to-capture, gone_by: 0.11.2, instead: Nothing}
  - {setting: --quantization-param-path, gone_by: 0.11.2, instead: Use a model that carries its own scales.}
  - {setting: VLLM_USE_TRITON_FLASH_ATTN, gone_by: 0.11.2, instead: --attention-backend}
  - {setting: VLLM_USE_V1, gone_by: 0.11.2, instead: Nothing. There is one engine.}
  - {setting: VLLM_ATTENTION_BACKEND, gone_by: 0.32.0, instead: --attention-backend}
  - {setting: VLLM_ALL2ALL_BACKEND, gone_by: 0.32.0, instead: --all2all-backend}
  - {setting: VLLM_TORCH_PROFILER_DIR, gone_by: 0.32.0, instead: --profiler-config}
  - {setting: --swap-space, gone_by: 0.32.0, instead: Nothing}
  - {setting: --disable-log-requests, gone_by: 0.32.0, instead: Nothing. Requests are not logged by default.}

profilers:
  - {question: "Which operators take the time?", tool: PyTorch profiler}
  - {question: "Which GPU kernels take the time?", tool: rocprofv3}
  - {question: "Why is this one kernel slow?", tool: "ROCm Compute Profiler, once called Omniperf. It runs the program several times."}
  - {question: "Is the GPU waiting for the CPU?", tool: "ROCm Systems Profiler, once called Omnitrace"}

triton:
  - knob: BLOCK_M, BLOCK_N, BLOCK_K
    advice: Choose tiles that give 1024 workgroups or more, so that all 304 compute units have work.
  - knob: num_stages
    advice: Use 2 for a kernel with one matrix product, and 1 for a kernel with two or none. Advice from 2024 says 0, which is out of date.
  - knob: waves_per_eu
    advice: Asks the compiler to use fewer registers. It helps when a kernel only just misses the next level of occupancy.
  - knob: matrix_instr_nonkdim
    advice: The size of the matrix instruction, 16 or 32. For matrix products, 16 usually wins.
