# What the production guide uses beside vLLM. tests/site/test_production.py tries the real proxy.
host: Three GPUs, of which the last is in use
source: Linux, drivers/gpu/drm/amd/amdgpu/amdgpu_vram_mgr.c
files:
  /sys/class/drm/renderD128/device/mem_info_vram_used: "0\n"
  /sys/class/drm/renderD136/device/mem_info_vram_used: "0\n"
  /sys/class/drm/renderD144/device/mem_info_vram_used: "99999999999\n"
---
command: haproxy
source: HAProxy 2.6, haproxy(1). The port is that of the guide's haproxy.cfg.
images: ["haproxy:*"]
options: {-f: {type: file, required: true}}
does:
  - serves: "8443"
    routes: {GET /v1/models: '{"object": "list"}'}
---
command: openssl
source: OpenSSL 3.0, openssl-req(1)
style: argparse
commands:
  req:
    options:
      -x509: switch
      -nodes: switch
      -newkey: {pattern: "rsa:[0-9]+"}
      -days: int
      -subj: {pattern: "/.+=.+"}
      -addext: text
      -out: {required: true}
      -keyout: {required: true}
    does:
      - writes: ${out}
      - writes: ${keyout}
---
command: apptainer
source: Apptainer 1.4, `apptainer help pull`
style: cobra
commands:
  pull:
    arguments: {file: text, uri: {pattern: "docker://.+"}}
    does:
      - writes: ${file}
---
command: sbatch
source: Slurm 22.05, sbatch(1). The log is the one that the guide's job names.
style: getopt
options: {--parsable: switch}
arguments: {script: file}
does:
  - runs: [bash, -n, "${script}"]
  - {writes: vllm-1.log, text: "To connect: ssh\nINFO:     Application startup complete.\n"}
  - prints: "1"
---
command: squeue
source: Slurm 22.05, squeue(1)
style: getopt
options: {-h --noheader: switch, -j --jobs: int}
---
command: scancel
source: Slurm 22.05, scancel(1)
style: getopt
arguments: {job: int}
