# What the tools' help and parsers do not say: the forms of values, hidden options and operands.
#
# A key is `TOOL|TOOL PATTERN`, where the pattern matches the subcommands in full. Under it:
#   options    facts to add to listed options, as in syntax/grammar/model.py
#   unlisted   options that the tool takes and does not list, by kind
#   commands   subcommands that it does not list; a value makes one an alias
#   anywhere   every option so far may also follow a subcommand
# `arguments` and other keys replace what was read.

# Containers
docker|podman:
  unlisted: {switch: "-h,--help"}
  options: {--help: {anywhere: true}}
  plugins: true
docker:
  # Plugins that Docker Desktop or the distribution adds.
  commands: {ai debug desktop init mcp model sbom scout: }
podman:
  anywhere: true
podman container:
  commands: {list ls ps: ps}
podman image:
  commands: {list ls: images, rm: rmi}
docker|podman (run|create):
  unlisted: {text: --net-alias --dns-opt --kernel-memory, switch: --disable-content-trust}
  arguments: {image: {required: true}, command: rest}
  options:
    --add-host: {pattern: '[^:=]+[:=].+', form: "HOST:ADDRESS"}
    --cap-add: &capability
      form: a Linux capability, such as SYS_PTRACE
      own: ".*"
      pattern: >-
        (?ix) ((CAP_)? (ALL | AUDIT_(CONTROL|READ|WRITE) | BLOCK_SUSPEND | BPF | CHECKPOINT_RESTORE
        | CHOWN | DAC_(OVERRIDE|READ_SEARCH) | FOWNER | FSETID | IPC_(LOCK|OWNER) | KILL | LEASE
        | LINUX_IMMUTABLE | MAC_(ADMIN|OVERRIDE) | MKNOD | NET_(ADMIN|BIND_SERVICE|BROADCAST|RAW)
        | PERFMON | SET(FCAP|GID|PCAP|UID) | SYSLOG | WAKE_ALARM
        | SYS_(ADMIN|BOOT|CHROOT|MODULE|NICE|PACCT|PTRACE|RAWIO|RESOURCE|TIME|TTY_CONFIG)),?)+
    --cap-drop: *capability
    --cpus: number
    --device: {own: /dev/}
    --entrypoint: {own: ".*"}
    --env: {own: '[A-Z_][A-Z0-9_]*='}
    --env-file: file
    --gpus: {own: "all$|.?device="}
    --group-add: {pattern: '\w.*', form: a group, own: ".*"}
    --hostname: {pattern: '\w.*', form: a host name}
    --ipc: {pattern: 'host|private|shareable|none|(container|ns):.+', form: "host, private, shareable, none or container:NAME", own: host}
    --label-file: file
    --memory: &size {pattern: '\d+(\.\d+)? ?[kKmMgGtTpP]?[iI]?[bB]?', form: "a size, such as 16G"}
    --name: {pattern: '/?[a-zA-Z0-9][\w.-]*', form: "a name of letters, digits, `_`, `.` and `-`"}
    --net --network: {pattern: '\w.*', form: a network, own: host$}
    --pid: {pattern: 'host|private|(container|ns):.+', form: "host or container:NAME"}
    --privileged: {own: ".*"}
    --publish:
      form: "[ADDRESS:][HOST_PORT:]PORT, with ports up to 65535"
      own: '\d+:\d+'
      pattern: >-
        (?x) ((\d+(\.\d+){3}|\[[\w:]+\])?:)?
        (((6553[0-5]|655[0-2]\d|65[0-4]\d\d|6[0-4]\d{3}|[0-5]?\d{1,4})(-(?=\d)|(?=:)))*:)?
        ((6553[0-5]|655[0-2]\d|65[0-4]\d\d|6[0-4]\d{3}|[0-5]?\d{1,4})(-(?=\d)|(?=/|$)))+
        (/(?i:tcp|udp|sctp))?
    --restart: {pattern: 'no|never|always|unless-stopped|on-failure(:\d+)?', form: "no, always, unless-stopped or on-failure"}
    --rm: {own: ".*"}
    --security-opt:
      form: "KEY=VALUE, such as seccomp=unconfined"
      own: ".*"
      pattern: '(seccomp|apparmor|label|systempaths|writable-cgroups|mask|unmask|proc-opts|credentialspec)[=:].+|no-new-privileges.*|disable'
    --shm-size: {<<: *size, own: ".*"}
    --ulimit:
      keyed: true
      own: ".*"
      choices: [core, cpu, data, fsize, host, locks, memlock, msgqueue, nice, nofile, nproc, rss, rtprio, rttime, sigpending, stack]
      pattern: 'host|\w+=-?\d+(:-?\d+)?'
      form: "NAME=SOFT[:HARD]"
    --user: {pattern: '\w.*', form: a user}
    --volume: {own: '[^:]+:/'}
    --workdir: &absolute {pattern: '/.*|[A-Za-z]:.*', form: an absolute path}
docker (run|create):
  options:
    --cgroupns: [host, private]
    --attach: {pattern: '(?i)std(in|out|err)', form: "STDIN, STDOUT or STDERR"}
    --dns: {pattern: '\d+(\.\d+){3}|.*:.*', form: an IP address}
    --mount:
      form: "KEY=VALUE pairs with a target, where the type is bind, volume, tmpfs, image, npipe or cluster"
      own: type=
      pattern: >-
        (?ix) (?=(.*,)?"?(target|dst|destination)=) ((type=(bind|volume|tmpfs|image|npipe|cluster)
        | (source|src|target|dst|destination|consistency|(bind|volume|tmpfs|image)-[a-z-]+)=[^,]*
        | (readonly|ro|(bind|volume)-[a-z-]+)(=\w+)? | "[^"]*") (,|$))+
    --sysctl: {pattern: '\w+\.[^=]+=.*', form: KEY=VALUE}
    --pull: [always, missing, never]
    --uts: [host]
    --volume:
      form: "[SOURCE:]TARGET[:MODES], such as /data:/data:ro"
      pattern: '([A-Za-z]:(?=[\\/]))?[^:]*(:[^:]+(:((ro|rw|z|Z|r?shared|r?slave|r?private|nocopy|cached|delegated|consistent),?)+)?)?'
podman (run|create):
  options:
    --mount:
      form: KEY=VALUE pairs, where the type is one that podman has
      own: type=
      pattern: '(?!(.*,)?type=(?!(artifact|bind|devpts|glob|image|ramfs|tmpfs|volume)(,|$))).+'
    --pull: [always, missing, never, newer]
docker|podman exec:
  options: {--env-file: file, --workdir: *absolute}
  arguments: {container: {required: true}, command: {type: rest, required: true}}
docker|podman (stop|restart):
  unlisted: {int: --time --timeout}
docker|podman (start|stop|restart|kill|rm|wait|pause|unpause|update):
  arguments: {container: {many: true, required: true}}
podman (start|stop|restart|kill|rm|pause|unpause):
  arguments: {container: {many: true}}
docker|podman (attach|logs|export|diff):
  arguments: {container: {required: true}}
docker|podman (top|port):
  arguments: {container: {required: true}, words: rest}
docker ps:
  options:
    --filter:
      keyed: true
      choices: [ancestor, annotation, before, exited, expose, health, id, is-task, isolation, label, name, network, publish, since, status, volume]
docker|podman stats:
  arguments: {container: {many: true}}
docker|podman rename:
  arguments: {container: {required: true}, new: {required: true}}
docker|podman commit:
  unlisted: {switch: "-p,--pause"}
  arguments: {container: {required: true}, tag: }
docker|podman cp:
  arguments: {source: {required: true}, target: {required: true}}
docker|podman (container |image )?inspect:
  arguments: {name: {many: true, required: true}}
docker|podman (pull|push|history):
  unlisted: {switch: --disable-content-trust}
  arguments: {image: {required: true}}
podman push:
  arguments: {image: {required: true}, destination: }
docker|podman (rmi|save):
  arguments: {image: {many: true, required: true}}
podman (rmi|pull):
  arguments: {image: {many: true}}
docker|podman tag:
  arguments: {image: {required: true}, tag: {required: true}}
docker|podman images:
  arguments: {repository: }
docker|podman load:
  options: {--input: {type: file, path: &local '(?!-$|\w+://).+'}}
docker|podman (buildx )?build:
  options: {--file: {type: file, path: *local}}
  arguments: {context: {required: true}}
podman (buildx )?build:
  arguments: {context: }
docker|podman network (create|rm|inspect):
  arguments: {name: {many: true, required: true}}
docker|podman network (connect|disconnect):
  arguments: {name: {required: true}, container: {required: true}}
docker|podman volume (create|rm|inspect):
  arguments: {name: {many: true}}
docker compose:
  options: {--file: {type: file, path: *local}, --env-file: file, --dry-run: {anywhere: true}}
  unlisted: {switch: "--verbose --no-ansi -v,--version", text: --workdir}
  commands: {convert: compose config}
docker compose (build|config|create|down|images|kill|logs|pause|ps|pull|push|restart|rm|start|stop|top|unpause|up):
  arguments: {service: {many: true}}
docker compose (exec|run):
  unlisted: {switch: "-i,--interactive -t,--tty -T,--no-TTY"}

# Python
pip (install|download|wheel|lock|uninstall):
  options: &requirements
    -r: {type: file, path: *local}
    -c: {type: file, path: *local}
    --index-url: &url {pattern: '\w+://\S+|[./~].*', form: a URL}
    --extra-index-url: *url
  arguments: &packages {package: {many: true}}
pip install:
  # Gone from this release, and still in the pip of most systems.
  unlisted: {switch: --no-use-pep517, text: --global-option --install-option}
pip show:
  arguments: {package: {many: true, required: true}}
pip cache:
  arguments: {action: {choices: [dir, info, list, remove, purge], required: true}, pattern: }
pip config:
  arguments: {action: {choices: [list, edit, get, set, unset, debug], required: true}, words: {many: true}}
pip index:
  arguments: {action: {choices: [versions], required: true}, package: {required: true}}
uv:
  commands: {help: , v virtualenv: venv}
uv pip:
  commands: {ls: pip list}
uv pip (install|uninstall):
  options:
    <<: *requirements
    --requirement --requirements: {}
    --constraint --constraints: {}
    --override --overrides: {type: file, path: *local}
    --build-constraint --build-constraints: {}
    --exclude --excludes: {}
  arguments: *packages
uv (pip compile|pip sync|add|tool install|tool run):
  options:
    --requirement --requirements: {}
    --constraint --constraints: {}
    --override --overrides: {}
    --build-constraint --build-constraints: {}
uv (pip .*|add|sync|run|lock|venv|tool install|tool run):
  options:
    --force-reinstall --reinstall: {}
    --config-settings --config-setting: {}
    # Each release of CUDA or ROCm adds one.
    --torch-backend: {choices: }
  unlisted: {switch: --no-cache-dir --compile --no-compile, text: --trusted-host}
uv (run|tool run):
  arguments: {command: rest}
uv venv:
  arguments: {folder: }
venv:
  arguments: {folder: {many: true, required: true}}
conda:
  plugins: true
  commands: {build shell.bash shell.posix shell.zsh tos: }
conda (install|create|update|remove):
  options: {--file: {type: file, path: *local}}
  arguments: *packages
conda env (create|update):
  options: {--file: {type: file, path: *local}}
conda run:
  arguments: {command: {type: rest, required: true}}
conda activate:
  unlisted: {switch: --stack --no-stack}
  arguments: {name: }
hf:
  plugins: true
  unlisted: {switch: "-h,--help"}
  options: {--help: {anywhere: true}}
hf .+:
  # Taken from the line before its parser sees them.
  unlisted: {switch: "--json -q,--quiet --no-truncate", text: --format}
hf|huggingface-cli download:
  arguments: {repo_id: {required: true}, filenames: {many: true}}

# Version control and builds
git:
  plugins: true
  unlisted: {switch: --literal-pathspecs}
git clone:
  options:
    --depth: &depth {pattern: '0*[1-9]\d*', form: a positive number}
    --recursive: {type: text, bare: true}
  arguments: {repository: {required: true}, folder: }
git lfs:
  commands: {clone: clone}  # deprecated, and so not in its help
git (fetch|pull):
  options: {--depth: *depth}
git init:
  arguments: {folder: }
git remote:
  alone: true
  commands: {add get-url prune remove rename rm set-branches set-head set-url show update: }
git submodule:
  alone: true
  commands: {absorbgitdirs add deinit foreach init set-branch set-url status summary sync update: }
git submodule update:
  open: false
  unlisted:
    switch: >-
      --init --remote -N,--no-fetch -f,--force --checkout -m,--merge -r,--rebase --recursive
      -q,--quiet --progress --single-branch --no-single-branch --recommend-shallow
      --no-recommend-shallow --dissociate --require-init
    text: --reference --filter -j,--jobs --depth --ref-format
cmake:
  alone: true
  unlisted: {text: -W, switch: -h -help --help -LA -LH -LAH --warn-uninitialized --no-warn-unused-cli --compile-no-warning-as-error}
  # `-H` is the old spelling of `-S`, and alone asks for help.
  options: {-H: {names: [-H], type: text, bare: true}}
  commands: {--build --install --open --workflow -E -P: }
  arguments: {folder: {many: true}}
make:
  options:
    --directory: {path: .+}
  arguments: {target: {many: true}}
curl:
  arguments: {url: {many: true}}
  options: {--connect-timeout: number, --max-time: number, --retry: int, --help: {bare: true}}
  unlisted: {switch: "-#,--progress-bar -:,--next --no-silent --no-fail --no-location --buffer
    --include"}
wget:
  arguments: {url: {many: true}}
  unlisted: {switch: "-nH,--no-host-directories -nd,--no-directories -np,--no-parent"}

# Kubernetes
kubectl|helm:
  plugins: true
  floating: true
  unlisted: {switch: "-h,--help"}
  options: {--help: {anywhere: true}}
kubectl:
  commands: {alpha options: }
kubectl .+:
  options:
    --cascade: {bare: true}
    --dry-run: {bare: true}
    --validate: {bare: true}
    --filename: {type: file, path: *local}
    --kustomize: {type: file, path: '(?!\w+://|[\w-]+\.\w+/|git@).+'}
kubectl (get|apply|create|patch|label|annotate|wait):
  unlisted: {switch: --record}
  options:
    --output:
      keyed: true
      choices: [json, yaml, kyaml, name, wide, go-template, go-template-file, template, templatefile, jsonpath, jsonpath-as-json, jsonpath-file, custom-columns, custom-columns-file]
kubectl (apply|create|cluster-info):
  alone: true
kubectl autoscale:
  unlisted: {int: --cpu-percent}
kubectl version:
  unlisted: {switch: --short}
helm (install|upgrade|template):
  options: {--values: {type: file, path: '(?!-$|\w+://)[^,]+'}}
  # Helm 3 has these, and Helm 4 hides them.
  unlisted: {switch: --atomic --force --validate}
helm list:
  unlisted: {switch: "-a,--all"}

# Packages of the system
apt|apt-get|apt-cache|apt-mark:
  settled: true
  options:
    --quiet: {names: [-q], pattern: '\d'}
    -o --option: {type: text, pattern: '.+=.*', form: NAME=VALUE}
    -c --config-file: text
    -t --target-release: text
    -P --build-profiles: text
    --host-architecture: text
    --with-source: text
    --error-on: text
apt|apt-get|apt-cache|apt-mark ():
  unlisted: {bare: --quiet}
  anywhere: true
apt-get|apt:
  unlisted: {switch: --fix-policy --no-list-cleanup --allow-releaseinfo-change-suite}
  commands: {full-upgrade: dist-upgrade}
  anywhere: true
apt:
  unlisted: {switch: "--installed --upgradable,--upgradeable --manual-installed -U,--update"}
  options: {-a: switch}
  commands: {info: show, distclean dist-clean modernize-sources why why-not: }
  anywhere: true
apt|apt-get (install|reinstall|remove|purge|autoremove|autopurge|upgrade|dist-upgrade):
  arguments:
    package:
      many: true
      form: "a package, with any `:ARCH`, `=VERSION` or `/RELEASE`, or a path to a .deb file"
      pattern: '[\w*^~?.][\w+.*?^$()|\[\]-]*(:\w+)?(=[\w.+:~*-]+|/[\w-]+)?|(\.{0,2}|~)/.+'
      path: '\.{0,2}/.+'
dnf:
  floating: true
  plugins: true
  commands: {system-upgrade offline: }
dnf (install|reinstall|upgrade|downgrade|remove):
  arguments: &rpms {package: {many: true, path: '(?!\w+://).+\.rpm'}}
dnf config-manager:
  unlisted: {text: --from-repofile --id --set}
zypper:
  settled: true
  options: {--releasever: text, --help: {anywhere: true}}
zypper (install|update|remove):
  arguments: *rpms
rpm:
  unlisted: {switch: "--import --rebuilddb --initdb -K,--checksig -V,--verify --nosuggest --nomd5 --noarch", text: --qf}
  options: {--erase: switch, --freshen: switch, --upgrade: switch, --reinstall: switch, --restore: switch}
  arguments: *rpms
dpkg:
  unlisted:
    switch: >-
      -a,--pending -R,--recursive -b,--build -c,--contents -e,--control -I,--info --force-all
      --force-architecture --force-bad-version --force-breaks --force-confdef --force-conflicts
      --force-confmiss --force-confnew --force-confold --force-depends --force-depends-version
      --force-downgrade --force-overwrite --force-remove-essential --force-remove-reinstreq
      --force-unsafe-io
  arguments: {package: {many: true, path: '.+\.deb'}}

# The host
systemctl:
  alone: true
  unlisted: {text: --host, switch: --no-legend --plain}
  options: {-H --host: text}
  commands: {soft-reboot sleep whoami list-paths force-reload condrestart: }
  anywhere: true
systemctl (start|stop|restart|reload|enable|disable|mask|unmask|is-active|is-enabled|cat):
  arguments: {unit: {many: true, required: true}}
modprobe|rmmod|modinfo:
  arguments: {module: {many: true}}
usermod|useradd|groupadd:
  arguments: {name: {required: true}}
setpci:
  unlisted: {text: -s}
lspci|setpci:
  options:
    -s: text
    -d: {type: text, pattern: '(?i)(0x)?[\da-f*]{0,4}:(0x)?[\da-f*]{0,4}(:[\da-fx*]*){0,2}', form: "[VENDOR]:[DEVICE], in hexadecimal"}
  unlisted: {switch: --version}
lspci:
  unlisted: {switch: -m}
  arguments: {}
sysctl:
  arguments: {setting: {many: true}}
sudo:
  options: {--preserve-env: {names: [--preserve-env], type: text, bare: true}}
  unlisted: {switch: -E}
  arguments: {command: rest}
su:
  unlisted: {switch: "-l,--login"}
  arguments: {words: {many: true}}
amd-smi:
  alone: true
  dated: true
amd-smi (monitor|static):
  # `-v` takes a value only on a hypervisor. Elsewhere it asks for the use of memory.
  options: {--vf: {bare: true}}
rocblas-bench:
  dated: true
  # Taken from the line before its parser sees them.
  unlisted: {file: --data --yaml, int: --batch}

# Launchers
torchrun|deepspeed:
  arguments: &script {script: {required: true}, command: rest}
torchrun:
  # Scripts often take `--nnodes` or `--master_addr` themselves.
  options:
    --nproc-per-node: {own: ".*"}
    --rdzv-backend: {own: ".*"}
    --rdzv-endpoint: {own: ".*"}
    --standalone: {own: ".*"}
accelerate launch:
  arguments: *script
  options: {--num_processes: {own: ".*"}, --multi_gpu: {own: ".*"}}
vllm:
  unlisted: {switch: "-h,--help -v,--version"}
  options: {--help: {anywhere: true}}
