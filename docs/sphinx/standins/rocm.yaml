command: amd-smi
source: ROCm/amdsmi amdsmi_cli/amdsmi_parser.py at 0ceca28; ROCm/rocm-systems partition.md at 00f684c
commands:
  monitor:
    options:
      -g --gpu: &gpus {pattern: 'all|\d+'}
      -p --power-usage: switch
      -u --gfx: switch
      -t --temperature: switch
      -m --mem: switch
  partition:
    options: {-c --current: switch, -m --memory: switch, -a --accelerator: switch}
  set:
    options:
      -g --gpu: *gpus
      -d --perf-determinism: int
      -C --compute-partition: [SPX, DPX, QPX, CPX]
      -M --memory-partition: [NPS1, NPS2, NPS4]
    does:
      - needs: root
  reset:
    options: {-g --gpu: *gpus, -d --perf-determinism: switch}
    does:
      - needs: root
---
command: rocm-smi
source: ROCm/ROCm docs/how-to/system-optimization/mi300x.rst at 0f80a3b06
style: argparse
options: {--showhw: switch, --showtopo: switch, --showmemuse: switch, --setperfdeterminism: int}
does:
  - {needs: root, if: setperfdeterminism}
---
command: rocminfo
source: ROCm/system-acceptance-docs at 23e7312; only the name of each GPU is printed
does:
  - prints: |-
      Name: gfx942
      Name: gfx942
      Name: gfx942
      Name: gfx942
      Name: gfx942
      Name: gfx942
      Name: gfx942
      Name: gfx942
---
command: rvs
source: ROCm/system-acceptance-docs docs/common/system-validation.md at 29d88a2
options:
  -c:
    pattern: /opt/rocm/share/rocm-validation-suite/conf/(mem|MI300X/(gst|iet|pebb)_single)\.conf
    required: true
  -l: text
does:
  - {writes: "${l}", text: "met: TRUE\n", if: l}
---
command: rocprofv3
source: ROCprofiler-SDK documentation, "Using rocprofv3"
style: argparse
options:
  --kernel-trace: switch
  --stats: switch
  -f --output-format: {choices: [csv, json, pftrace, otf2, rocpd], default: rocpd}
  -d --output-directory: {default: .}
arguments: {program: rest}
does:
  - runs: ["${program}"]
  - if: [kernel_trace, stats, output_format=csv]
    then:
      - makes: ${output_directory}/hostname
      - writes: ${output_directory}/hostname/1_kernel_stats.csv
---
command: hipblaslt-bench
source: hipBLASLt documentation, "Using hipBLASLt offline tuning"; AMD's workload tuning guide at 70d61f6
options:
  --api_method: [c, mix, cpp]
  -m: int
  -n: int
  -k: int
  --transA: &transpose [N, T]
  --transB: *transpose
  --a_type: &type [f32_r, f16_r, bf16_r, f8_r]
  --b_type: *type
  --c_type: *type
  --d_type: *type
  --compute_type: [f32_r, f32_f16_r]
  --initialization: [trig_float, rand_int, hpl, zero]
  --cold_iters: int
  --iters: int
  --rotating: int
does:
  - {writes: "${env.HIPBLASLT_TUNING_FILE}", if: env.HIPBLASLT_TUNING_FILE}
