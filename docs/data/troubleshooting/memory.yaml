- id: hip-out-of-memory
  title: HIP out of memory
  messages:
    - from: PyTorch
      text: >-
        torch.OutOfMemoryError: HIP out of memory. Tried to allocate ... GPU ... has a total
        capacity of ... of which ... is free.
  cause: >-
    vLLM gives the KV cache all that its start-up test leaves over, and a real batch then needed
    more working memory than the test did. But if the message goes on to say that PyTorch holds far
    less than the GPU has, suspect :ref:`another process <error-free-memory>`.
  remedy: >-
    Leave more room, and let a batch hold fewer tokens. In SGLang, lower ``--mem-fraction-static``
    and ``--chunked-prefill-size``. On several GPUs, do not follow the message's advice about
    ``expandable_segments``, which :ref:`breaks the all-reduce <error-ipc-handle>`.
  server: vllm
  commands: |
    FLAGS+=(--gpu-memory-utilization 0.85 --max-num-batched-tokens 8192)
  reports:
    - {url: "https://github.com/ROCm/vllm/issues/375", gpu: MI300X}
    - {url: "https://github.com/vllm-project/recipes/pull/830", gpu: MI300X}

- id: free-memory
  title: The GPU is already in use
  messages:
    - from: vLLM
      text: >-
        Free memory on device ... (.../... GiB) on startup is less than desired GPU memory
        utilization (..., ... GiB). Decrease GPU memory utilization or reduce GPU memory used by
        other processes.
    - from: SGLang
      text: The memory capacity is unbalanced. Some GPUs may be occupied by other processes.
  cause: >-
    Something else holds memory on a GPU that the server wants. Often it is a worker of your last
    server, or a container that is still running.
  remedy: >-
    Find it, and stop it if it is yours. If memory is in use and no process is listed, wait a minute
    and look again. Memory that stays taken after that needs a reboot.
  commands: |
    amd-smi metric --mem-usage
    amd-smi process
    docker ps
  requires: command=amd-smi
  reports:
    - {url: "https://github.com/vllm-project/router/issues/265", gpu: MI300X}
    - {url: "https://github.com/sgl-project/sglang/issues/1533"}

- id: no-room-for-cache
  title: The weights leave no room
  messages:
    - from: vLLM
      text: >-
        No available memory for the cache blocks. Try increasing `gpu_memory_utilization` when
        initializing the engine
    - from: vLLM
      text: Failed to load model - not enough GPU memory.
  cause: >-
    The weights and the working memory take all of vLLM's share of the GPU. A little above the first
    message, ``Available KV cache memory`` says by how much it fell short.
  remedy: >-
    Split the model over more GPUs, or take its FP8 checkpoint. A higher
    ``--gpu-memory-utilization`` helps only with a small gap: each 0.01 is 1.9 GiB.
  server: vllm
  requires: gpus=8
  commands: |
    FLAGS+=(--tensor-parallel-size 8)
  reports:
    - {url: "https://github.com/SemiAnalysisAI/InferenceX/pull/3336", gpu: MI300X}

- id: context-too-long
  title: The context does not fit the KV cache
  messages:
    - from: vLLM
      text: >-
        To serve at least one request with the model's max seq len (...), (... GiB KV cache is
        needed, which is larger than the available KV cache memory (... GiB).
  cause: >-
    vLLM starts only if one request of the greatest length fits. Unless you say otherwise, that is
    the model's whole context, which can be a million tokens.
  remedy: >-
    Let vLLM take the longest context that fits, or give the number that you need.
    ``--kv-cache-dtype fp8`` doubles the room, but :ref:`check accuracy <mi300x-accuracy>` with it.
  server: vllm
  commands: |
    FLAGS+=(--max-model-len auto)
  reports:
    - {url: "https://github.com/vllm-project/vllm/issues/34076", gpu: NVIDIA}

- id: mamba-blocks
  title: Too few Mamba cache blocks
  messages:
    - from: vLLM
      text: >-
        max_num_seqs (...) exceeds available Mamba cache blocks (...). Each decode sequence requires
        one Mamba cache block, so CUDA graph capture cannot proceed.
  cause: >-
    A hybrid model, such as Qwen3.5, keeps a state of fixed size for each running request. The cache
    holds fewer of those than the server may run at once.
  remedy: Allow no more requests than the second number in the message.
  server: vllm
  commands: |
    FLAGS+=(--max-num-seqs 128)
  reports:
    - {url: "https://github.com/vllm-project/vllm/issues/49064", gpu: Radeon and NVIDIA}

- id: sglang-not-enough-memory
  title: SGLang has not enough memory
  messages:
    - from: SGLang
      text: Not enough memory. Please try to increase --mem-fraction-static.
  cause: >-
    That fraction of the GPU is for the weights and the KV cache together, and the weights alone
    exceed it. In one report, data parallelism had left 167 GB of DeepSeek R1 on each GPU.
  remedy: >-
    Raise the fraction. If that only brings :ref:`error-hip-out-of-memory`, the model needs a larger
    ``--tp-size``, or no ``--dp-size``.
  server: sglang
  commands: |
    FLAGS+=(--mem-fraction-static 0.9)
  reports:
    - {url: "https://github.com/sgl-project/sglang/issues/7691"}
    - {url: "https://github.com/sgl-project/sglang/issues/4330", gpu: NVIDIA}

- id: small-model-fills-gpu
  title: A small model fills the GPU
  symptom: "``amd-smi`` shows over 170 GB in use for a model of a few gigabytes."
  cause: >-
    Nothing is wrong. vLLM takes most of the GPU when it starts, and keeps for the KV cache whatever
    the weights do not need.
  remedy: To share the GPU, give the server a smaller part of it.
  server: vllm
  commands: |
    FLAGS+=(--gpu-memory-utilization 0.45)
  reports:
    - {url: "https://github.com/ROCm/legacy-rocm-build/issues/5265", gpu: MI300X}
    - {url: "https://github.com/vllm-project/vllm/issues/17891"}

- id: shared-memory
  title: No space in the host's shared memory
  messages:
    - from: vLLM
      text: >-
        Insufficient space in ... for ...: ... MiB required, ... MiB free. Increase ... (e.g.
        --shm-size or --ipc=host).
    - from: RCCL
      text: NCCL WARN Error while creating shared memory segment /dev/shm/nccl-...
  cause: >-
    This is not the GPU's memory. The server's processes talk through ``/dev/shm``, and Docker gives
    a container only 64 MB of it.
  remedy: >-
    Add ``--ipc=host`` or ``--shm-size 16G`` to ``docker run``. In Kubernetes, mount a volume in
    memory there, as :ref:`our manifest <production-kubernetes>` does.
  reports:
    - {url: "https://github.com/vllm-project/vllm/issues/1710"}
