# What a healthy MI300X node must reach.
# Source: ROCm/system-acceptance-docs docs/gpus/mi300x.md and docs/common/*.md at 23e7312 (July 2026).
# Its summary table says TFLOPS for rocBLAS and "BF16" for type h. The tool prints GFLOPS, and h is FP16.
acceptance_guide: github.com/ROCm/system-acceptance-docs/blob/23e7312/docs/gpus/mi300x.md
pci_id: "1002:74a1"
virtual_pci_id: "1002:74b5"

# In the order of the acceptance script's table.
marks:
  gpus: {check: GPUs on the PCIe bus, mark: "= 8", set_by: AMD}
  devices: {check: GPUs that ROCm sees, mark: "= 8", set_by: This site}
  # The guide's test passes 1.5 TB, though its prerequisites recommend 2.
  host_memory: {check: "Host memory, GB", mark: ">= 1500", set_by: AMD}
  link_speed: {check: "PCIe link speed, GT/s", mark: ">= 32", set_by: AMD}
  link_width: {check: "PCIe link width, lanes", mark: ">= 16", set_by: AMD}
  link_errors: {check: PCIe fatal errors, mark: "<= 0", set_by: AMD}
  xgmi: {check: xGMI links of each GPU, mark: ">= 7", set_by: This site}
  firmware: {check: Firmware versions that differ, mark: "<= 0", set_by: This site}
  # Of 192 GiB. The driver and the test's own runtime hold some.
  hbm_tested: {check: "HBM tested, GiB", mark: ">= 188", set_by: This site}
  hbm_errors: {check: HBM words read back wrong, mark: "<= 0", set_by: This site}
  stream_errors: {check: BabelStream wrong results, mark: "<= 0", set_by: This site}
  copy: {check: "HBM Copy, MB/s", mark: ">= 4177285", set_by: AMD}
  mul: {check: "HBM Mul, MB/s", mark: ">= 4067069", set_by: AMD}
  add: {check: "HBM Add, MB/s", mark: ">= 3920853", set_by: AMD}
  triad: {check: "HBM Triad, MB/s", mark: ">= 3885301", set_by: AMD}
  dot: {check: "HBM Dot, MB/s", mark: ">= 3660781", set_by: AMD}
  # 16 lanes at 16 GT/s, or 8 at 32 GT/s, carry 31.5 GB/s with 128b/130b coding.
  pcie: {check: "PCIe bandwidth, GB/s", mark: ">= 32", set_by: This site}
  reduce_errors: {check: All-reduce wrong results, mark: "<= 0", set_by: This site}
  all_reduce: {check: "All-reduce, GB/s", mark: ">= 304", set_by: AMD}
  all_to_all: {check: "All to all, GB/s", mark: ">= 32.9", set_by: AMD}
  one_way: {check: "GPU to GPU one way, GB/s", mark: ">= 33.9", set_by: AMD}
  both_ways: {check: "GPU to GPU both ways, GB/s", mark: ">= 43.9", set_by: AMD}
  stress: {check: Stress targets missed, mark: "<= 0", set_by: AMD}
  power: {check: Power targets missed, mark: "<= 0", set_by: AMD}
  fp32: {check: "rocBLAS FP32, GFLOPS", mark: ">= 94100", set_by: AMD}
  fp16: {check: "rocBLAS FP16, GFLOPS", mark: ">= 130600", set_by: AMD}
  int8: {check: "rocBLAS INT8, GFLOPS", mark: ">= 162700", set_by: AMD}
  ecc: {check: Uncorrectable ECC errors, mark: "<= 0", set_by: This site}
  driver: {check: Driver errors logged, mark: "<= 0", set_by: AMD}
