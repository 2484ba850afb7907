- id: long-prompts
  title: Nonsense or garbage, but only on long prompts
  symptom: >-
    Short prompts get good answers. Beyond about 20,000 tokens, or in one test 6,000, the model
    repeats itself, echoes the prompt or writes gibberish. The server reports no error.
  cause: >-
    The reports concern GLM-5, which has sparse attention, as DeepSeek V3.2 does. In one, a kernel
    made a small error on each chunk of the prefill, the pass that reads the prompt. From the third
    chunk on, the errors had grown enough to ruin the answer.
  remedy: >-
    Take the newest image, since both reports led to fixes, and
    :ref:`test with long prompts <mi300x-long-prompts>` after every change. Until that passes, refuse
    prompts longer than those that you have seen answered well.
  server: vllm
  commands: |
    FLAGS+=(--max-model-len 16384)
  reports:
    - {url: "https://github.com/vllm-project/vllm/issues/40018", gpu: MI300X and MI355X}
    - {url: "https://github.com/vllm-project/vllm/issues/47042", gpu: MI325X}
    - {url: "https://github.com/vllm-project/vllm/pull/47567"}

- id: aiter-off
  title: The server is slow, because AITER is off
  symptom: The server works, but is slow, and more so as prompts grow. Its log may have this line.
  messages:
    - from: vLLM
      text: Cannot use ROCm custom paged attention kernel, falling back to Triton implementation.
  cause: >-
    vLLM leaves AITER off unless asked, even in AMD's image. The report measured Qwen3.5 122B as 1.7
    times slower that way on short prompts, and 3.7 times at 12,000 tokens.
  remedy: >-
    Turn it on. These are the report's settings, and :ref:`other models <mi300x-vllm-optimization>`
    do best with other attention backends.
  server: vllm
  commands: |
    ENV+=(VLLM_ROCM_USE_AITER=1)
    FLAGS+=(--attention-backend ROCM_AITER_UNIFIED_ATTN)
  reports:
    - {url: "https://github.com/vllm-project/vllm/issues/56945", gpu: MI300X}

- id: default-moe-config
  title: No tuned settings for the experts
  messages:
    - from: vLLM
      text: Using default MoE config. Performance might be sub-optimal! Config file not found at ...
  cause: >-
    vLLM has no tuned tile sizes for this model's experts on this GPU, so its Triton kernel uses
    general ones. That costs speed, not accuracy.
  remedy: Try AITER's kernels, which do not read that file, and measure both.
  server: vllm
  commands: |
    ENV+=(VLLM_ROCM_USE_AITER=1 VLLM_ROCM_USE_AITER_MOE=1)
  reports:
    - {url: "https://github.com/ROCm/vllm/issues/375", gpu: MI300X}

- id: untuned-shape
  title: No tuned kernel for a shape
  messages:
    - from: AITER
      text: shape is M:..., N:..., K:..., not found tuned config in ..., will use default config!
  cause: >-
    AITER's table of the fastest kernels has no row for this size of matrix. ``M`` is the number of
    tokens in the batch, so the line can come many times.
  remedy: >-
    None is needed, unless :ref:`an error follows <error-linear-gemm>`. If speed falls short,
    measure once with ``VLLM_ROCM_USE_AITER_LINEAR=0``.
  reports:
    - {url: "https://github.com/ROCm/aiter/issues/3852", gpu: MI300X}

- id: numa-balancing
  title: A warning that the kernel moves pages
  messages:
    - from: RCCL
      text: >-
        NCCL WARN NUMA auto balancing enabled which can lead to variability in the RCCL performance!
    - {from: AITER, text: "WARNING: NUMA balancing is enabled, which may cause errors."}
  cause: >-
    Linux moves memory between the CPUs' sockets while programs run, and a GPU stalls when its pages
    are moved.
  remedy: >-
    On the host, this must print 0. If it prints 1, :ref:`turn balancing off <mi300x-disable-numa>`.
  commands: |
    cat /proc/sys/kernel/numa_balancing
  reports:
    - {url: "https://github.com/ROCm/rccl/pull/696"}

- id: iommu
  title: A warning about the IOMMU
  messages:
    - from: RCCL
      text: >-
        NCCL WARN Missing "iommu=pt" from kernel command line which can lead to system instablity or
        hang!
  cause: >-
    Without that parameter, the host may translate each address that one GPU sends to another. Jobs
    on several GPUs can then hang. On a kernel built with ``CONFIG_IOMMU_DEFAULT_PASSTHROUGH=y``,
    the warning is a false alarm.
  remedy: See what the kernel was given, and :ref:`add what is missing <mi300x-grub-settings>`.
  commands: |
    cat /proc/cmdline
  reports:
    - {url: "https://github.com/ROCm/rocm-systems/pull/7916", gpu: MI300A}
    - {url: "https://github.com/ROCm/vllm/issues/390"}
