# Sources: AMD-Ecosystem/ai-ecosystem docs/optimization/workload-optimization.rst at 70d61f6, and
# ROCm/ROCm docs/conceptual/gpu-arch/mi300.md at e396b4898. Peaks are without sparsity.
specifications:
  - {property: Architecture, value: "CDNA 3, compiler target gfx942"}
  - {property: Compute units, value: "304, on 8 dies"}
  - {property: Memory, value: 192 GB HBM3}
  - {property: Memory bandwidth, value: 5.3 TB/s}
  - {property: Peak FP16 and BF16, value: 1307.4 TFLOPS}
  - {property: Peak FP8, value: 2614.9 TFLOPS}
  - {property: Power, value: 750 W}
  - {property: Links, value: "7 xGMI, one to each other GPU in the node, and PCIe 5 x16 to the host"}
