# A small model with no gate, to try an installation with.
trial_model: Qwen/Qwen3-0.6B

routes:
  - {route: AMD's wheel, suits: "Yes", Python: 3.14, ROCm: Comes with it}
  - {route: vLLM's wheels, suits: "Yes", Python: 3.12 only, ROCm: Depends on the build}
  - {route: Portable builds, suits: No release yet, Python: Comes with it, ROCm: Comes with it}

# Source: AMD-Ecosystem/ai-ecosystem docs/inference/include/vllm/rocm10.2.0-pip-install.rst at 3812f40.
amd:
  python: 3.14
  rocm: 10.2.0
  torch: 2.14.0
  torchvision: 0.29.0
  torchaudio: 2.11.0.3
  flash_attn: 2.8.3
  aiter: 0.1.24.post1
  triton: 3.8.0+git669b31ac
  torch_index: https://stable.repo.amd.com/rocm/whl-next/
  index: https://rocm.frameworks.amd.com/whl-multi-arch/vllm/
  wheel: vllm/vllm-0.32.1.dev0%2Bg5df63a720.d20261119.rocm102-cp314-cp314-linux_x86_64.whl
  # Product names: ROCm/TheRock RELEASES.md at 89553ce37. `target` is the GPU's portable build.
  gpus:
    - {id: gfx942, name: MI300X or MI325X (gfx942), family: Instinct}
    - {id: gfx950, name: MI350X or MI355X (gfx950), family: Instinct}
    - {id: gfx1201, name: "Radeon RX 9070, AI PRO R9700 or R9600D (gfx1201)", family: Radeon, target: gfx120X}
    - {id: gfx1200, name: Radeon RX 9060 (gfx1200), family: Radeon, target: gfx120X}
    - {id: gfx1100, name: "Radeon RX 7900, PRO W7900 or W7800 (gfx1100)", family: Radeon, target: gfx110X}
    - {id: gfx1101, name: "Radeon RX 7800 or 7700, PRO W7700 or V710 (gfx1101)", family: Radeon, target: gfx110X}
    - {id: gfx1102, name: Radeon RX 7600 (gfx1102), family: Radeon, target: gfx110X}
    - {id: gfx1151, name: Ryzen AI Max+ PRO 395 (gfx1151), family: Ryzen, target: gfx1151}
    - {id: gfx1150, name: Ryzen AI 9 HX 375 (gfx1150), family: Ryzen, target: gfx1150}
    - {id: gfx1152, name: Ryzen AI 7 350 (gfx1152), family: Ryzen}
    - {id: gfx1103, name: Ryzen 7 7840U or 9 270 (gfx1103), family: Ryzen}

# Source: vllm-project/vllm docs/getting_started/installation/gpu.rocm.inc.md at 061260d.
upstream:
  python: 3.12
  builds:
    - id: latest
      name: Latest release
      index: https://wheels.vllm.ai/rocm/
      install: [vllm]
      note: It follows vLLM's releases, so the ROCm version changes over time.
    - id: rocm700
      name: vLLM 0.18.0 for ROCm 7.0
      index: https://wheels.vllm.ai/rocm/0.18.0/rocm700
      install: [vllm==0.18.0]
      note: It is the last release for ROCm 7.0, which must be on the host.
    - id: nightly
      name: Nightly for ROCm 10.0
      index: https://wheels.vllm.ai/rocm/nightly/rocm100
      install: [--pre, --index-strategy, unsafe-best-match, vllm]
      note: It brings ROCm with it, and changes every day.

# Source: lemonade-sdk/vllm-rocm .github/workflows/build-vllm-rocm.yml and tags at 5727b81.
portable:
  releases: https://github.com/lemonade-sdk/vllm-rocm/releases
  version: vllm0.22.1-rocm7.13.0
  targets:
    - {id: gfx942, name: Instinct MI300X, index: "https://repo.amd.com/rocm/whl/gfx94X-dcgpu/", released: "No"}
    - {id: gfx950, name: Instinct MI350X, index: "https://repo.amd.com/rocm/whl/gfx950-dcgpu/", released: "No"}
    - {id: gfx1151, name: Ryzen AI Max (Strix Halo), index: "https://repo.amd.com/rocm/whl/gfx1151/", released: "Yes"}
    - {id: gfx1150, name: Ryzen AI 9 HX (Strix Point), index: "https://repo.amd.com/rocm/whl/gfx1150/", released: "Yes"}
    - {id: gfx110X, name: Radeon RX 7600 to 7900, index: "https://repo.amd.com/rocm/whl/gfx110X-all/", released: "Yes"}
    - {id: gfx120X, name: Radeon RX 9060 and 9070, index: "https://repo.amd.com/rocm/whl/gfx120X-all/", released: "Yes"}
