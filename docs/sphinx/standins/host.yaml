# A Linux host with eight MI300X GPUs, and the system tools that the guides use on it.
# It is healthy. tests/site/test_node.py spoils it in one way after another, and expects a check to fail.
host: An MI300X node that has been set up
source: ROCm/system-acceptance-docs at 23e7312
files:
  /proc/cmdline: "ro pci=realloc=off pci=bfsort iommu=pt numa_balancing=disable\n"
  /proc/sys/kernel/numa_balancing: "0\n"
---
command: dmesg
source: util-linux, dmesg(1)
options: {-T --ctime: switch}
does:
  - needs: root
  - prints: "amdgpu: detected ip block"
---
command: systemd-detect-virt
source: systemd, systemd-detect-virt(1); it exits with 1 on a real machine
options: {-v --vm: switch}
does:
  - runs: [sh, -c, "echo none; exit 1"]
---
command: lsmem
source: util-linux, lsmem(1)
options: {-b --bytes: switch, --summary: {choices: [never, always, only], bare: true}}
does:
  - prints: "Total online memory: 9999999999999"
---
command: lspci
source: pciutils, lspci(8); the lines are as in ROCm/system-acceptance-docs docs/gpus/mi300x.md
options:
  -d: {pattern: "[0-9a-f]*:[0-9a-f]*", default: "1002:74a1"}
  -v: switch
does:
  - {needs: root, if: v}
  - if: d=1002:74a1
    then:
      - unless: v
        runs: [seq, -f, "0%g:00.0 Processing accelerators: [AMD/ATI] Aqua Vanjaram [Instinct MI300X]", "8"]
      - if: v
        runs:
          - seq
          - -f
          - |-
            0%g:00.0 Processing accelerators: [AMD/ATI] Aqua Vanjaram [Instinct MI300X]
            DevSta: CorrErr- NonFatalErr- FatalErr-
            LnkSta: Speed 32GT/s (ok), Width x16 (ok)
          - "8"
