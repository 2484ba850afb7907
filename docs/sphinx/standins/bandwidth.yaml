# A clone already holds its program, which refuses to run until `make` has left its mark.
command: make
source: GNU make, make(1)
options:
  -C --directory: {default: .}
arguments:
  variables: {pattern: '\w+=.*', many: true, required: false}
does:
  - needs: path=${directory}/Makefile
  - writes: ${directory}/.built
---
repository: https://github.com/ROCm/rccl-tests
source: ROCm/system-acceptance-docs docs/common/system-validation.md at 29d88a2
revisions:
  develop:
    Makefile:
    build/all_reduce_perf:
      options:
        -b: &size {pattern: '\d+[KMG]?'}
        -e: *size
        -f: int
        -g: int
      does:
        - needs: path=rccl-tests/.built
---
repository: https://github.com/ROCm/TransferBench
source: ROCm/system-acceptance-docs docs/common/system-validation.md at 29d88a2
revisions:
  develop:
    Makefile:
    TransferBench:
      arguments: {preset: [a2a, p2p]}
      does:
        - needs: path=TransferBench/.built
