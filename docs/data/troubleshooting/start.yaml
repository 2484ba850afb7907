- id: engine-core-failed
  title: The engine failed, for a reason given earlier
  messages:
    - from: vLLM
      text: "Engine core initialization failed. See root cause above. Failed core proc(s): ..."
    - from: vLLM
      text: EngineCore encountered an issue. See stack trace (above) for the root cause.
  cause: >-
    These end the log of almost any failure, and say only that another process died.
  remedy: >-
    Go up to the first error in the log, and search for that. If there is none, the process was
    killed from outside: look in ``sudo dmesg`` for a lack of host memory.
  reports:
    - {url: "https://github.com/vllm-project/vllm/issues/48031", gpu: NVIDIA}

- id: start-timeout
  title: The start times out
  messages:
    - from: vLLM
      text: >-
        Timed out waiting for engine core processes to start. This is often caused by slow weight
        loading for large models.
  cause: >-
    vLLM waits 600 seconds. With data parallelism that must cover loading the weights and compiling
    the kernels, which for a large model's first start is too little.
  remedy: Wait longer. Before you try again, make sure that the last workers have gone.
  server: vllm
  commands: |
    ENV+=(VLLM_ENGINE_READY_TIMEOUT_S=7200)
  reports:
    - {url: "https://github.com/vllm-project/vllm/issues/32116", gpu: NVIDIA}

- id: baton
  title: The start hangs while AITER compiles
  messages:
    - {from: AITER, text: waiting for baton release at ...}
    - from: vLLM
      text: >-
        No available shared memory broadcast block found in ... seconds. This typically happens when
        some processes are hanging or doing some time-consuming work
  cause: >-
    AITER, AMD's library of kernels, compiles some on first use. One worker does that while the rest
    wait on a lock file, so a few minutes of these lines are normal. A compile that was killed can
    leave the lock behind, and then the wait has no end.
  remedy: >-
    Look at ``top``. While a compiler is busy, wait. If none is, stop every server that uses this
    cache, delete the file that the first message names, and start again. Leave ``AITER_JIT_DIR``
    unset: one report traces the hang to it.
  reports:
    - {url: "https://github.com/sgl-project/sglang/issues/16242", gpu: MI325X}
    - {url: "https://github.com/ROCm/aiter/issues/3635", gpu: MI355X}
    - {url: "https://github.com/SemiAnalysisAI/InferenceX/issues/1360"}

- id: ipc-handle
  title: The all-reduce cannot share its memory
  messages:
    - {from: AITER, text: "fail to call hipIpcGetMemHandle(...) ---> [HIP error](invalid argument)"}
    - {from: RCCL, text: "NCCL WARN hipIpcGetMemHandle failed : invalid argument"}
  cause: >-
    The all-reduce, which adds up the GPUs' partial results, needs memory that other processes can
    map. With ``expandable_segments:True``, PyTorch allocates a kind that they cannot.
  remedy: >-
    Turn that off, under each name by which you or the image set it. A report from other GPUs traces
    the same failure to ``HSA_ENABLE_IPC_MODE_LEGACY=1``.
  server: vllm
  commands: |
    ENV+=(PYTORCH_HIP_ALLOC_CONF=expandable_segments:False)
  reports:
    - {url: "https://github.com/ROCm/aiter/issues/4174", gpu: MI300X}
    - {url: "https://github.com/ROCm/rocm-systems/issues/2209", gpu: Radeon}

- id: scratch-reclaim
  title: RCCL demands a setting
  messages:
    - from: RCCL
      text: >-
        HSA_NO_SCRATCH_RECLAIM=1 must be set to avoid performance degradation with the current HIP
        configuration.
  cause: >-
    With some firmware, RCCL, the library that joins the GPUs, is much slower if the runtime takes
    back scratch memory between kernels. It refuses to run that way.
  remedy: Set the variable. vLLM's own image does, so this is met mostly outside it.
  server: vllm
  commands: |
    ENV+=(HSA_NO_SCRATCH_RECLAIM=1)
  reports:
    - {url: "https://github.com/ROCm/rccl/pull/1867"}
    - {url: "https://github.com/vllm-project/vllm/pull/39111"}

- id: graph-capture
  title: Graph capture fails
  messages:
    - {from: SGLang, text: "Capture cuda graph failed: ..."}
    - {from: PyTorch, text: "HIP error: operation failed due to a previous error during capture"}
  cause: >-
    SGLang records each decoding step as a graph, to replay it later. Up to ROCm 7.2.0, a fault in
    the runtime let another thread spoil the recording, most often with AITER's all-reduce. If the
    first message goes on to speak of memory, see :ref:`error-hip-out-of-memory`.
  remedy: >-
    Take an image with ROCm 7.2.1 or later. On an older one, SGLang's own all-reduce makes the fault
    rarer.
  server: sglang
  commands: |
    ENV+=(SGLANG_USE_AITER_AR=0)
  reports:
    - {url: "https://github.com/sgl-project/sglang/issues/23580", gpu: MI300X}
    - {url: "https://github.com/ROCm/aiter/issues/2941", gpu: MI300X}
