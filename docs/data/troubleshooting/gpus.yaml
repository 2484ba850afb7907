- id: driver-not-loaded
  title: The driver is not loaded
  messages:
    - {from: ROCm, text: "ROCk module is NOT loaded, possibly no GPU devices"}
    - {from: ROCm, text: Driver not initialized (amdgpu not found in modules)}
  cause: >-
    Either ``amdgpu`` was not built for the running kernel, or the kernel's command line keeps it
    from loading at boot, as AMD advises for some MI300X systems.
  remedy: >-
    The first command must say ``installed`` for the kernel that the second names. If not, install
    the driver again. Then load it.
  requires: root
  commands: |
    dkms status
    uname -r
    sudo modprobe amdgpu
  reports:
    - {url: "https://github.com/ROCm/legacy-rocm-build/issues/4098", gpu: MI210}
    - {url: "https://github.com/ROCm/amdgpu/issues/115"}

- id: gpu-init
  title: GPUs are missing after a reboot
  messages:
    - {from: the driver, text: "amdgpu: get invalid ip discovery binary signature"}
    - {from: the driver, text: "amdgpu: Fatal error during GPU init"}
  cause: >-
    The driver could not bring a GPU up. The second message ends every such failure, and the lines
    before it say which part failed.
  remedy: >-
    Read them. Compare the node with :ref:`the BIOS settings <mi300x-bios-settings>` and
    :ref:`the kernel's parameters <mi300x-grub-settings>`, where AMD's answer to missing GPUs is to
    load the driver after the boot. If that fails too, send the log to the node's vendor.
  requires: root
  commands: |
    sudo dmesg -T | grep amdgpu
  reports:
    - {url: "https://github.com/ROCm/legacy-rocm-build/issues/3856", gpu: MI300X}
    - {url: "https://github.com/ROCm/legacy-rocm-build/pull/4426", gpu: MI300X}

- id: kfd-permission
  title: No permission to open the GPU
  messages:
    - {from: ROCm, text: "Unable to open /dev/kfd read-write: Permission denied"}
  cause: >-
    The device belongs to the group ``render``, or on some systems ``video``, and you are not in it.
  remedy: >-
    Join both, and log in again. For a container that does not run as root, give ``--group-add`` the
    number that the group has on the host, since the image may number it differently.
  requires: root
  commands: |
    sudo usermod -a -G render,video "$(id -un)"
  reports:
    - {url: "https://github.com/ROCm/ROCm-docker/issues/116", gpu: MI100}
    - {url: "https://github.com/ROCm/rocminfo/issues/34"}

- id: no-hip-gpus
  title: The container sees no GPU
  messages:
    - {from: PyTorch, text: "RuntimeError: No HIP GPUs are available"}
  cause: >-
    The container lacks ``/dev/kfd`` or ``/dev/dri``, or may not open them. Docker Desktop cannot
    pass them in, and Podman without root needs ``--group-add keep-groups``.
  remedy: >-
    Try the image with nothing but the devices. It should print a line or two for each GPU. If it
    does, compare your own ``docker run``, and :ref:`the variables that hide GPUs
    <error-device-ordinal>`.
  requires: gpus=1, arch=gfx942, vram=180G, command=docker
  commands: |
    docker run --rm --device=/dev/kfd --device=/dev/dri --group-add video \
        {{ image.tag }} \
        rocminfo | grep gfx942
  reports:
    - {url: "https://github.com/vllm-project/vllm/issues/7207"}
    - {url: "https://github.com/vllm-project/vllm/issues/34573"}

- id: device-type
  title: vLLM cannot tell the device type
  messages:
    - from: vLLM
      text: >-
        Failed to infer device type, please set the environment variable `VLLM_LOGGING_LEVEL=DEBUG`
        to turn on verbose logging to help debug the issue.
  cause: >-
    vLLM looks for AMD GPUs through the Python package ``amdsmi``. That is missing, as it is after a
    plain ``pip install vllm``, or it :ref:`finds no GPU <error-no-hip-gpus>`.
  remedy: >-
    Turn that logging on, and read the line that starts ``ROCm platform is not available because``.
    If a module is missing, :doc:`install a ROCm build </how-to/install/vllm>`.
  server: vllm
  commands: |
    ENV+=(VLLM_LOGGING_LEVEL=DEBUG)
  reports:
    - {url: "https://github.com/vllm-project/vllm/issues/24576"}
    - {url: "https://github.com/vllm-project/vllm/issues/10653", gpu: Radeon}

- id: device-ordinal
  title: Invalid device ordinal
  messages:
    - {from: PyTorch, text: "RuntimeError: HIP error: invalid device ordinal"}
    - {from: PyTorch, text: HIP_VISIBLE_DEVICES contains more devices than ROCR_VISIBLE_DEVICES}
    - from: vLLM
      text: >-
        Inconsistent GPU visibility env vars: HIP_VISIBLE_DEVICES='...' vs
        CUDA_VISIBLE_DEVICES='...'. Please set only one, or ensure they match.
  cause: >-
    Two variables choose GPUs at once. ``ROCR_VISIBLE_DEVICES``, which Slurm sets, acts first, and
    the GPUs that it leaves are numbered from 0 again. The other two then pick among those.
  remedy: Keep one. Under Slurm, that is Slurm's.
  commands: |
    unset HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES
  reports:
    - {url: "https://github.com/vllm-project/vllm/issues/12572", gpu: MI250X and MI300X}
