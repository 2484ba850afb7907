# Source: sgl-project/whl README.md and index pages at 2504c0a (July 2026).
sglang:
  version: 0.4.4
  index: https://docs.sglang.io/whl
  builds:
    - {id: rocm720, name: ROCm 7.2, CPU: x86_64, suits: "Likely, but unconfirmed"}
    - {id: rocm700, name: ROCm 7.0, CPU: x86_64, suits: "Likely, but unconfirmed"}
    - {id: cu130, name: CUDA 13.0, CPU: "x86_64, aarch64", suits: "No"}
    - {id: cu129, name: CUDA 12.9, CPU: "x86_64, aarch64", suits: "No"}
    - {id: musa43, name: MUSA 4.3, CPU: x86_64, suits: "No"}

# Source: llm-d/llm-d-kv-cache .github/workflows/ci-wheels.yaml at 7be76e1 (June 2026).
llmd:
  python: 3.12
  builds:
    - {id: cu12, name: CUDA 12.9, version: 0.22, index: "https://llm-d.github.io/llm-d-kv-cache/simple/"}
    - {id: cu130, name: CUDA 13.0, version: 0.22+cu130, index: "https://llm-d.github.io/llm-d-kv-cache/simple/cu130/"}
