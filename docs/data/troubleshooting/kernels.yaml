- id: moe-gemm
  title: No kernel for the model's experts
  messages:
    - from: AITER
      text: >-
        RuntimeError: wrong! device_gemm with the specified compilation parameters does not support
        this GEMM problem
  cause: >-
    AITER has no GEMM (matrix multiplication) kernel for the shape that each GPU's slice of an
    expert has. Qwen3 235B and GLM-4.6 met this on eight GPUs, where a slice is 192 wide.
  remedy: >-
    Use Triton's kernels for the experts, and keep the rest of AITER. Or keep each expert whole,
    with ``--enable-expert-parallel``. ``AITER_ONLINE_TUNE=1`` helps for some shapes only.
  server: vllm
  commands: |
    ENV+=(VLLM_ROCM_USE_AITER_MOE=0)
  reports:
    - {url: "https://github.com/ROCm/aiter/issues/1416", gpu: MI300X}
    - {url: "https://github.com/ROCm/aiter/issues/915"}
    - {url: "https://github.com/ROCm/aiter/issues/3202", gpu: MI300X and MI355X}

- id: linear-gemm
  title: No kernel for a linear layer
  messages:
    - from: AITER
      text: >-
        gemm_a8w8_... failed for shape M=..., N=..., K=..., dtype=..., config=None: This
        GEMM is not supported!
  cause: >-
    AITER picks an FP8 kernel from a table, by the shape and the GPU's count of compute units. No
    row matched, and its default kernel cannot take this shape.
  remedy: >-
    The report has no remedy short of new rows in that table. Try vLLM's own kernels for these
    layers. Some of DeepSeek V4's layers ignore this switch, and follow only
    ``VLLM_ROCM_USE_AITER``.
  server: vllm
  commands: |
    ENV+=(VLLM_ROCM_USE_AITER_LINEAR=0)
  reports:
    - {url: "https://github.com/ROCm/aiter/issues/4634", gpu: MI300X}

- id: block-size
  title: An FP8 model does not divide among the GPUs
  messages:
    - from: vLLM
      text: >-
        The output_size of gate's and up's weight = ... is not divisible by weight quantization
        block_n = ...
  cause: >-
    The checkpoint has one scale for each block of 128 rows, and tensor parallelism would cut
    through a block. An expert 1,536 wide divides among four GPUs, but not among eight.
  remedy: Give each GPU whole experts, or halve ``--tensor-parallel-size``.
  server: vllm
  commands: |
    FLAGS+=(--enable-expert-parallel)
  reports:
    - {url: "https://github.com/vllm-project/vllm/pull/48173"}
    - {url: "https://github.com/vllm-project/vllm/issues/54178", gpu: NVIDIA}

- id: mla-heads
  title: The wrong number of attention heads
  messages:
    - from: vLLM
      version: 0.11.1
      text: Aiter MLA only supports 16 or 128 number of heads.
  cause: >-
    In older releases, AITER's kernel for MLA, the attention of DeepSeek and Kimi, took only those
    counts on each GPU. DeepSeek R1 on four GPUs has 32, and Kimi K2 on eight has 8.
  remedy: >-
    Take the newest image. On an old one, serve DeepSeek on eight GPUs and Kimi on four, or leave
    attention to Triton.
  server: vllm
  commands: |
    ENV+=(VLLM_ROCM_USE_AITER_MLA=0)
  reports:
    - {url: "https://github.com/ROCm/aiter/issues/548", gpu: MI300X}
    - {url: "https://github.com/vllm-project/vllm/pull/35850"}

- id: mla-speculation
  title: No attention kernel for speculative decoding
  messages:
    - {from: AITER, text: "get_heuristic_kernel_mla: cannot get heuristic kernel! q_type:... kv_type:..."}
  cause: >-
    AITER has no MLA kernel for the combination that the message lists. On the MI300X, with a 16-bit
    KV cache, it has none that checks more than four tokens of a request in a step.
  remedy: >-
    Set ``num_speculative_tokens`` in ``--speculative-config`` to 3 or less. The report found an FP8
    cache to be free of the fault too.
  server: vllm
  commands: |
    FLAGS+=(--kv-cache-dtype fp8)
  reports:
    - {url: "https://github.com/vllm-project/vllm/issues/55609", gpu: MI325X}
    - {url: "https://github.com/vllm-project/vllm/pull/57642", gpu: MI300X}

- id: mxfp4
  title: MXFP4 is not supported
  symptom: DeepSeek crashes as it loads, with AITER on. The report gives the error in these words.
  messages:
    - text: "RuntimeError: MXFP4 quantization is not supported on gfx942"
  cause: >-
    The MI300X, whose architecture is gfx942, has no 4-bit arithmetic. From 0.15, vLLM for a while
    chose a 4-bit kernel for DeepSeek's attention all the same, even with FP8 weights.
  remedy: Take the newest image, which checks the GPU. On an old one, turn that kernel off.
  server: vllm
  commands: |
    ENV+=(VLLM_ROCM_USE_AITER_FP4BMM=0)
  reports:
    - {url: "https://github.com/vllm-project/vllm/issues/34641", gpu: MI300X}

- id: quantization
  title: The quantization is not supported
  messages:
    - {from: vLLM, text: ... quantization is currently not supported in ...}
  cause: >-
    The checkpoint, or ``--quantization``, names a format for which this release has no ROCm
    kernels. That was once so even for FP8.
  remedy: >-
    Take the newest image, or another checkpoint of the model. :ref:`FP8 <use-fp8>` is the format
    that the MI300X computes in directly.
  reports:
    - {url: "https://github.com/vllm-project/vllm/issues/6576", gpu: MI300X}

- id: triton-shared-memory
  title: A Triton kernel needs too much shared memory
  messages:
    - from: Triton
      text: >-
        triton.runtime.errors.OutOfResources: out of resource: shared memory, Required: ...,
        Hardware limit: 65536. Reducing block sizes or `num_stages` may help.
  cause: >-
    Each compute unit of the MI300X has 64 KiB of fast local memory, and the kernel's tiles were
    sized for a GPU with more. This has nothing to do with ``/dev/shm``, or with the GPU's 192 GiB.
  remedy: >-
    The mend is in the kernel, so try the newest image. If the traceback runs through attention or
    the experts, AITER can take over from that kernel.
  server: vllm
  commands: |
    ENV+=(VLLM_ROCM_USE_AITER=1)
  reports:
    - {url: "https://github.com/vllm-project/vllm/issues/12498", gpu: MI300X}
    - {url: "https://github.com/sgl-project/sglang/issues/2384", gpu: MI300}
    - {url: "https://github.com/vllm-project/vllm/pull/47209", gpu: MI300 and MI325}
