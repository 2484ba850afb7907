- id: memory-access-fault
  title: Memory access fault
  messages:
    - from: ROCm
      text: "Memory access fault by GPU node-... (Agent handle: ...) on address ... Reason: ..."
  cause: >-
    A kernel read or wrote outside its memory. Suspect the software first: reports lead to
    AITER's kernels for a model's experts, to expert parallelism and to long contexts.
  remedy: >-
    Turn those kernels off. If the fault stays, try ``VLLM_ROCM_USE_AITER=0``, then a lower
    ``--max-model-len``, then ``--enforce-eager``, one at a time.
    :ref:`The debug agent <mi300x-rocr-debug-agent>` names the kernel.
  server: vllm
  commands: |
    ENV+=(VLLM_ROCM_USE_AITER_MOE=0)
  reports:
    - {url: "https://github.com/vllm-project/vllm/issues/13659", gpu: MI300X}
    - {url: "https://github.com/sgl-project/sglang/issues/10195", gpu: MI300X}
    - {url: "https://github.com/ROCm/aiter/issues/2187", gpu: MI350X}

- id: sram-ecc
  title: A fault that blames ECC
  messages:
    - from: ROCm
      text: >-
        Memory access fault by GPU node-... (Agent handle: ...) on address (nil). Reason: SRAM ECC
        failure.
  cause: >-
    The reason can mislead. In the report, a kernel had followed a null pointer, and the GPUs had
    counted no memory error at all.
  remedy: >-
    Read the counters before you send a GPU back. If none is uncorrectable, treat it as any other
    :ref:`memory access fault <error-memory-access-fault>`.
  requires: command=amd-smi
  commands: |
    amd-smi metric --ecc
  reports:
    - {url: "https://github.com/ROCm/aiter/issues/2821", gpu: MI300X}

- id: aperture-violation
  title: Memory aperture violation
  messages:
    - from: ROCm
      text: >-
        HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION: The agent attempted to access memory beyond the
        largest legal address. code: 0x29
  cause: >-
    A kernel used an address that cannot exist, and the next line may name it. With DeepSeek R1, it
    was one of AITER's for the experts, with ``fmoe`` and ``_vs_`` in its name.
  remedy: >-
    Have AITER choose the kernels without ``_vs_``. For any other name, go on as for a
    :ref:`memory access fault <error-memory-access-fault>`.
  server: vllm
  commands: |
    ENV+=(AITER_ENABLE_VSKIP=0)
  reports:
    - {url: "https://github.com/ROCm/aiter/issues/1143", gpu: MI300X}
    - {url: "https://github.com/vllm-project/vllm/issues/13674", gpu: MI300X}

- id: hardware-exception
  title: Hardware exception on every GPU at once
  messages:
    - from: ROCm
      text: >-
        HSA_STATUS_ERROR_EXCEPTION: An HSAIL operation resulted in a hardware exception. code:
        0x1016
  cause: >-
    Despite the words, the hardware was sound in these reports. SGLang served for a while on several
    GPUs, and then its custom all-reduce, a faster substitute for RCCL's, went wrong inside a graph.
  remedy: >-
    Fall back on RCCL, at some cost in throughput. vLLM has a flag of the same name. AITER has
    since had fixes for this, so try without the flag after an upgrade.
  server: sglang
  commands: |
    FLAGS+=(--disable-custom-all-reduce)
  reports:
    - {url: "https://github.com/sgl-project/sglang/issues/22714", gpu: MI300X}
    - {url: "https://github.com/ROCm/legacy-rocm-build/issues/6023", gpu: MI325X}
    - {url: "https://github.com/ROCm/aiter/issues/3515", gpu: MI308X}

- id: segmentation-fault
  title: Segmentation fault in the all-reduce
  messages:
    - {from: Python, text: "Fatal Python error: Segmentation fault"}
  cause: >-
    A library crashed on the CPU, and the stack below the message shows which. With DeepSeek V3.2 on
    SGLang it ended in ``aiter/jit/core.py``, and the reporter blames AITER's all-reduce.
  remedy: >-
    ``--disable-custom-all-reduce`` did not help there, and we found no confirmed remedy. Try the
    newest image, then the switch that keeps SGLang from choosing AITER's all-reduce.
  server: sglang
  commands: |
    ENV+=(SGLANG_USE_AITER_AR=0)
  reports:
    - {url: "https://github.com/ROCm/aiter/issues/1542", gpu: MI300X}

- id: gpu-hang
  title: GPU hang
  messages:
    - {from: ROCm, text: "HW Exception by GPU node-... (Agent handle: ...) reason :GPU Hang"}
  cause: >-
    A GPU stopped answering the driver. The message does not say whether a kernel, the firmware or
    the GPU is to blame.
  remedy: >-
    Save the driver's log and the error counters before you reboot. If it is always the same GPU,
    run :ref:`the acceptance tests <mi300x-acceptance>` and tell the node's vendor.
  requires: root, command=amd-smi
  commands: |
    sudo dmesg -T | grep amdgpu > driver.log
    amd-smi metric --ecc > ecc.log
  reports:
    - {url: "https://github.com/ROCm/legacy-rocm-build/issues/4021", gpu: MI300X}

- id: worker-timeout
  title: A worker stops answering
  messages:
    - {from: vLLM, text: RPC call to ... timed out.}
  cause: >-
    One step took over 300 seconds, so vLLM gave up. Either a worker was compiling a kernel that it
    had not needed before, or the GPUs were waiting for each other.
  remedy: >-
    If the log shows a compile just before, allow more time. If not, more time only delays the
    restart: try without speculative decoding, then with ``--disable-custom-all-reduce``.
  server: vllm
  commands: |
    ENV+=(VLLM_EXECUTE_MODEL_TIMEOUT_SECONDS=1800)
  reports:
    - {url: "https://github.com/vllm-project/vllm/issues/41530", gpu: NVIDIA}
    - {url: "https://github.com/vllm-project/vllm/issues/17965"}
