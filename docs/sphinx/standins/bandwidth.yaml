# The benchmarks that have pass marks, and their builds. Their figures are all nines, so that none
# looks like a measurement.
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
command: cmake
source: cmake(1), version 3.25
options: {-S: text, -B: text, -D: {pattern: '\w+=.*'}, --build: text}
does:
  - if: S
    then:
      - needs: path=${S}/CMakeLists.txt
      - makes: ${B}
      - writes: ${B}/CMakeCache.txt
  - if: build
    then:
      - needs: path=${build}/CMakeCache.txt
      - writes: ${build}/.built
---
command: hipcc
source: ROCm/llvm-project amd/hipcc; it builds only the memory test, whose stand-in follows
options: {-O: ["0", "1", "2", "3"], --offload-arch: {pattern: 'gfx\w+'}, -o: {required: true}}
arguments: {source: file}
does:
  - runs: [cp, /opt/built/hbm-test, "${o}"]
---
host: The acceptance page's memory test, once built
source: docs/include/node/hbm-test.hip
files:
  /opt/built/hbm-test:
    does:
      - prints: "pci_address 0000:00:00.0\ntotal_gib 999.99\ntested_gib 999.99\nwrong_words 0"
---
host: The benchmarks that ROCm 10 has as packages.
source: ROCm/rccl-tests at ae3e635; ROCm/TransferBench at 788840d; ROCm/system-acceptance-docs at bd8360c
files:
  /opt/rocm/bin/all_reduce_perf:
    options:
      -b: &size {pattern: '\d+[KMG]?'}
      -e: *size
      -f: int
      -g: int
    does:
      - prints: "8589934592 2147483648 float sum -1 9 999.9 9999.9 0 9 999.9 99999.9 0"
        if: e=8G
      - prints: "# Out of bounds values : 0 OK"
  /opt/rocm/extras-10/bin/TransferBench:
    arguments: {preset: [a2a, p2p]}
    does:
      - prints: "Average   bandwidth (GPU Timed): 99999.9 GB/s"
        if: preset=a2a
      - prints: |
          Averages (During UniDir): 999.9 999.9 999.9 99999.9
          Averages (During  BiDir): 999.9 999.9 999.9 99999.9
        if: preset=p2p
  /opt/rocm/bin/rocblas-bench:
    options:
      -f: [gemm, gemm_strided_batched_ex]
      -r: &type [h, s, i8_r, i32_r]
      --a_type: *type
      --b_type: *type
      --c_type: *type
      --d_type: *type
      --compute_type: *type
      --transposeA: &transpose [N, T]
      --transposeB: *transpose
      -m: int
      -n: int
      -k: int
      --lda: int
      --ldb: int
      --ldc: int
      --ldd: int
      --stride_a: int
      --stride_b: int
      --stride_c: int
      --stride_d: int
      --batch_count: int
      --alpha: number
      --beta: number
    does:
      - prints: |
          transA,transB,rocblas-Gflops,us
          N,T, 9999999, 9
---
repository: https://github.com/ROCm/rccl-tests
source: ROCm/rccl-tests at ae3e635
revisions:
  develop:
    Makefile:
    build/all_reduce_perf:
      options: {-b: &size {pattern: '\d+[KMG]?'}, -e: *size, -f: int, -g: int}
      does:
        - needs: path=../rccl-tests/.built
        - prints: "8589934592 2147483648 float sum -1 9 999.9 9999.9 0 9 999.9 99999.9 0\n# Out of bounds values : 0 OK"
---
repository: https://github.com/ROCm/TransferBench
source: ROCm/TransferBench at 788840d
revisions:
  develop:
    Makefile:
    TransferBench:
      arguments: {preset: [a2a, p2p]}
      does:
        - needs: path=../TransferBench/.built
        - {prints: "Average   bandwidth (GPU Timed): 99999.9 GB/s", if: preset=a2a}
        - {prints: "Averages (During UniDir): 99999.9\nAverages (During  BiDir): 99999.9", if: preset=p2p}
---
repository: https://github.com/ROCm/rocBLAS
source: ROCm/system-acceptance-docs docs/mi300x/performance-bench.rst at bd8360c
revisions:
  rocm-7.2.0:
    install.sh:
      options: {--clients-only: switch, --library-path: text}
---
repository: https://github.com/UoB-HPC/BabelStream
source: UoB-HPC/BabelStream src/main.cpp at v5.0
revisions:
  v5.0:
    CMakeLists.txt:
    build/hip-stream:
      options: {--device: int, -n --numtimes: int, -s --arraysize: int}
      does:
        - needs: path=../BabelStream/build/.built
        - prints: |
            Function MBytes/sec Min (sec) Max Average
            Copy 99999999.9 9 9 9
            Mul 99999999.9 9 9 9
            Add 99999999.9 9 9 9
            Triad 99999999.9 9 9 9
            Dot 99999999.9 9 9 9
