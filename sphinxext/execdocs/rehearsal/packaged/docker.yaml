# Patterns and choices that --help does not give follow Docker's CLI reference.
command: [docker, podman]
source: Docker 28.2.2, `docker COMMAND --help`
style: cobra
options:
  --config: text
  -c --context: text
  -D --debug: switch
  -H --host: text
  -l --log-level: text
  --tls: switch
  --tlscacert: text
  --tlscert: text
  --tlskey: text
  --tlsverify: switch
  -v --version: switch
  --help: {type: switch, anywhere: true}
does:
  - {prints: "Docker version 28.2.2, a stand-in", if: version}
  - {fails: "docker: a subcommand is required", unless: version}
commands:
  create: &create
    options: &container-options
      --add-host: text
      --annotation: text
      -a --attach: text
      --blkio-weight: int
      --blkio-weight-device: text
      --cap-add: &capability
        pattern: >-
          (?ix) (CAP_)? (ALL | AUDIT_(CONTROL|READ|WRITE) | BLOCK_SUSPEND | BPF | CHECKPOINT_RESTORE
          | CHOWN | DAC_(OVERRIDE|READ_SEARCH) | FOWNER | FSETID | IPC_(LOCK|OWNER) | KILL | LEASE
          | LINUX_IMMUTABLE | MAC_(ADMIN|OVERRIDE) | MKNOD | NET_(ADMIN|BIND_SERVICE|BROADCAST|RAW)
          | PERFMON | SET(FCAP|GID|PCAP|UID) | SYSLOG | WAKE_ALARM
          | SYS_(ADMIN|BOOT|CHROOT|MODULE|NICE|PACCT|PTRACE|RAWIO|RESOURCE|TIME|TTY_CONFIG))
      --cap-drop: *capability
      --cgroup-parent: text
      --cgroupns: [host, private]
      --cidfile: text
      --cpu-count: int
      --cpu-percent: int
      --cpu-period: int
      --cpu-quota: int
      --cpu-rt-period: int
      --cpu-rt-runtime: int
      -c --cpu-shares: int
      --cpus: number
      --cpuset-cpus: text
      --cpuset-mems: text
      --device: text
      --device-cgroup-rule: text
      --device-read-bps: text
      --device-read-iops: text
      --device-write-bps: text
      --device-write-iops: text
      --disable-content-trust: switch
      --dns: text
      --dns-option: text
      --dns-search: text
      --domainname: text
      --entrypoint: text
      -e --env: text
      --env-file: file
      --expose: text
      --gpus: text
      --group-add: {pattern: '\w.*'}
      --health-cmd: text
      --health-interval: text
      --health-retries: int
      --health-start-interval: text
      --health-start-period: text
      --health-timeout: text
      -h --hostname: {pattern: '\w.*'}
      --init: switch
      -i --interactive: switch
      --io-maxbandwidth: text
      --io-maxiops: int
      --ip: text
      --ip6: text
      --ipc: {pattern: 'host|private|shareable|none|container:.+'}
      --isolation: text
      --kernel-memory: text
      -l --label: text
      --label-file: file
      --link: text
      --link-local-ip: text
      --log-driver: text
      --log-opt: text
      --mac-address: text
      -m --memory: {pattern: '\d+(\.\d+)? ?[kKmMgGtTpP]?[iI]?[bB]?'}
      --memory-reservation: text
      --memory-swap: text
      --memory-swappiness: int
      --mount: text
      --name: {pattern: '/?[a-zA-Z0-9][\w.-]+'}
      --net --network: {hidden: true, pattern: '\w.*'}
      --network-alias: text
      --no-healthcheck: switch
      --oom-kill-disable: switch
      --oom-score-adj: int
      --pid: {pattern: 'host|container:.+'}
      --pids-limit: int
      --platform: text
      --privileged: switch
      -p --publish: {pattern: '(([\d.]+|\[[\w:]+\]):)?([\d-]*:)?\d[\d-]*(/(tcp|udp|sctp))?'}
      -P --publish-all: switch
      --pull: [always, missing, never]
      -q --quiet: switch
      --read-only: switch
      --restart: {pattern: 'no|always|unless-stopped|on-failure(:\d+)?'}
      --rm: switch
      --runtime: text
      --security-opt: {pattern: '(seccomp|apparmor|label|systempaths|writable-cgroups)[=:].+|no-new-privileges.*'}
      --shm-size: {pattern: '\d+(\.\d+)? ?[kKmMgGtTpP]?[iI]?[bB]?'}
      --stop-signal: text
      --stop-timeout: int
      --storage-opt: text
      --sysctl: text
      --tmpfs: text
      -t --tty: switch
      --ulimit: {pattern: '[a-z]+=-?\d+(:-?\d+)?'}
      --use-api-socket: switch
      -u --user: {pattern: '\w.*'}
      --userns: text
      --uts: [host]
      -v --volume: {pattern: '[^:]*(:[^:]+(:((ro|rw|z|Z|r?shared|r?slave|r?private|nocopy|cached|delegated),?)+)?)?'}
      --volume-driver: text
      --volumes-from: text
      -w --workdir: {pattern: '/.*'}
    arguments: {image: text, command: rest}
  run: &run
    options:
      <<: *container-options
      -d --detach: switch
      --detach-keys: text
      --sig-proxy: switch
    arguments: {image: text, command: rest}
  exec: &exec
    options:
      -d --detach: switch
      --detach-keys: text
      -e --env: text
      --env-file: file
      -i --interactive: switch
      --privileged: switch
      -t --tty: switch
      -u --user: text
      -w --workdir: {pattern: '/.*'}
    arguments: {container: text, command: {type: rest, required: true}}
  attach: &attach
    options: {--detach-keys: text, --no-stdin: switch, --sig-proxy: switch}
    arguments: {container: text}
  ps: &ps
    options:
      -a --all: switch
      -f --filter: {pattern: '[\w-]+=.*'}
      --format: text
      -n --last: int
      -l --latest: switch
      --no-trunc: switch
      -q --quiet: switch
      -s --size: switch
  logs: &logs
    options:
      --details: switch
      -f --follow: switch
      --since: text
      -n --tail: text
      -t --timestamps: switch
      --until: text
    arguments: {container: text}
  start: &start
    options:
      -a --attach: switch
      --checkpoint: text
      --checkpoint-dir: text
      --detach-keys: text
      -i --interactive: switch
    arguments: {container: {many: true}}
  stop: &stop
    options:
      -s --signal: text
      -t --timeout: int
    arguments: {container: {many: true}}
  restart: &restart
    options:
      -s --signal: text
      -t --timeout: int
    arguments: {container: {many: true}}
  kill: &kill
    options:
      -s --signal: text
    arguments: {container: {many: true}}
  rm: &rm
    options:
      -f --force: switch
      -l --link: switch
      -v --volumes: switch
    arguments: {container: {many: true}}
  wait: &wait
    arguments: {container: {many: true}}
  inspect:
    options:
      -f --format: text
      -s --size: switch
      --type: text
    arguments: {name: {many: true}}
  cp: &cp
    options:
      -a --archive: switch
      -L --follow-link: switch
      -q --quiet: switch
    arguments: {source: text, target: text}
  build: &build
    options:
      --add-host: text
      --build-arg: text
      --cache-from: text
      --cgroup-parent: text
      --compress: switch
      --cpu-period: int
      --cpu-quota: int
      -c --cpu-shares: int
      --cpuset-cpus: text
      --cpuset-mems: text
      --disable-content-trust: switch
      -f --file: text
      --force-rm: switch
      --iidfile: text
      --isolation: text
      --label: text
      -m --memory: text
      --memory-swap: text
      --network: text
      --no-cache: switch
      --platform: text
      --pull: switch
      -q --quiet: switch
      --rm: switch
      --security-opt: text
      --shm-size: text
      --squash: switch
      -t --tag: text
      --target: text
      --ulimit: text
      # BuildKit's, which this client lists only with the buildx plugin.
      --build-context: {type: text, hidden: true}
      --cache-to: {type: text, hidden: true}
      --load: {type: switch, hidden: true}
      -o --output: {type: text, hidden: true}
      --progress: {type: text, hidden: true}
      --push: {type: switch, hidden: true}
      --secret: {type: text, hidden: true}
      --ssh: {type: text, hidden: true}
    arguments: {context_path: text}
  pull: &pull
    options:
      -a --all-tags: switch
      --disable-content-trust: switch
      --platform: text
      -q --quiet: switch
    arguments: {image: text}
  push: &push
    options:
      -a --all-tags: switch
      --disable-content-trust: switch
      --platform: text
      -q --quiet: switch
    arguments: {image: text}
  images: &images
    options:
      -a --all: switch
      --digests: switch
      -f --filter: text
      --format: text
      --no-trunc: switch
      -q --quiet: switch
      --tree: switch
    arguments: {repository: {required: false}}
  rmi: &rmi
    options:
      -f --force: switch
      --no-prune: switch
      --platform: text
    arguments: {image: {many: true}}
  tag: &tag
    arguments: {image: text, tag: text}
  commit: &commit
    options:
      -a --author: text
      -c --change: text
      -m --message: text
      -p --pause: switch
    arguments: {container: text, tag: {required: false}}
  login:
    options:
      -p --password: text
      --password-stdin: switch
      -u --username: text
    arguments: {server: {required: false}}
  logout:
    arguments: {server: {required: false}}
  info:
    options:
      -f --format: text
  version:
    options:
      -f --format: text
  container:
    commands:
      create: *create
      run: *run
      exec: *exec
      attach: *attach
      logs: *logs
      start: *start
      stop: *stop
      restart: *restart
      kill: *kill
      rm: *rm
      wait: *wait
      cp: *cp
      commit: *commit
      ls: *ps
      inspect:
        options: {-f --format: text, -s --size: switch}
        arguments: {name: {many: true}}
  image:
    commands:
      build: *build
      pull: *pull
      push: *push
      tag: *tag
      inspect:
        options: {-f --format: text, --platform: text}
        arguments: {name: {many: true}}
      ls: *images
      rm: *rmi
      prune:
        options:
          -a --all: switch
          --filter: text
          -f --force: switch
  buildx:
    hidden: true
    commands: {build: *build}
  network:
    commands:
      create:
        options:
          --attachable: switch
          --aux-address: text
          --config-from: text
          --config-only: switch
          -d --driver: text
          --gateway: text
          --ingress: switch
          --internal: switch
          --ip-range: text
          --ipam-driver: text
          --ipam-opt: text
          --ipv4: switch
          --ipv6: switch
          --label: text
          -o --opt: text
          --scope: text
          --subnet: text
        arguments: {name: text}
      ls:
        options:
          -f --filter: text
          --format: text
          --no-trunc: switch
          -q --quiet: switch
      rm:
        options:
          -f --force: switch
        arguments: {name: {many: true}}
  volume:
    commands:
      create:
        options:
          --availability: text
          -d --driver: text
          --group: text
          --label: text
          --limit-bytes: text
          -o --opt: text
          --required-bytes: text
          --scope: text
          --secret: text
          --sharing: text
          --topology-preferred: text
          --topology-required: text
          --type: text
        arguments: {name: {required: false}}
      ls:
        options:
          --cluster: switch
          -f --filter: text
          --format: text
          -q --quiet: switch
      rm:
        options:
          -f --force: switch
        arguments: {name: {many: true}}
