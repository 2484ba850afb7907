command: git
source: git 2.39.5, `git COMMAND -h`
help: -h
options:
  -C: {hidden: true}
  -c: {hidden: true}
  -P --no-pager: {type: switch, hidden: true}
  -v --version: {type: switch, hidden: true}
does:
  - {prints: "git version 2.39.5, a stand-in", if: version}
  - {fails: "git: a subcommand is required", unless: version}
commands:
  clone:
    options:
      -v --verbose: switch
      -q --quiet: switch
      --progress: switch
      --reject-shallow: switch
      -n --no-checkout: switch
      --bare: switch
      --mirror: switch
      -l --local: switch
      --no-hardlinks: switch
      -s --shared: switch
      --recurse-submodules: {bare: true}
      --recursive: {bare: true}
      -j --jobs: text
      --template: text
      --reference: text
      --reference-if-able: text
      --dissociate: switch
      -o --origin: text
      -b --branch: text
      -u --upload-pack: text
      --depth: int
      --shallow-since: text
      --shallow-exclude: text
      --single-branch: switch
      --no-tags: switch
      --shallow-submodules: switch
      --separate-git-dir: text
      -c --config: text
      --server-option: text
      -4 --ipv4: switch
      -6 --ipv6: switch
      --filter: text
      --also-filter-submodules: switch
      --remote-submodules: switch
      --sparse: switch
      --bundle-uri: text
    arguments: {repository: text, folder: {required: false}}
  init:
    options:
      --template: text
      --bare: switch
      --shared: {bare: true}
      -q --quiet: switch
      --separate-git-dir: text
      -b --initial-branch: text
      --object-format: text
    arguments: {folder: {required: false}}
  checkout:
    options:
      -b: text
      -B: text
      -l: switch
      --guess: switch
      --overlay: switch
      -q --quiet: switch
      --recurse-submodules: {bare: true}
      --progress: switch
      -m --merge: switch
      --conflict: text
      -d --detach: switch
      -t --track: {bare: true}
      -f --force: switch
      --orphan: text
      --overwrite-ignore: switch
      --ignore-other-worktrees: switch
      -2 --ours: switch
      -3 --theirs: switch
      -p --patch: switch
      --ignore-skip-worktree-bits: switch
      --pathspec-from-file: text
      --pathspec-file-nul: switch
    arguments: {revision: {many: true, required: false}}
  switch:
    options:
      -c --create: text
      -C --force-create: text
      --guess: switch
      --discard-changes: switch
      -q --quiet: switch
      --recurse-submodules: {bare: true}
      --progress: switch
      -m --merge: switch
      --conflict: text
      -d --detach: switch
      -t --track: {bare: true}
      -f --force: switch
      --orphan: text
      --overwrite-ignore: switch
      --ignore-other-worktrees: switch
    arguments: {revision: {required: false}}
  reset:
    options:
      -q --quiet: switch
      --no-refresh: switch
      --mixed: switch
      --soft: switch
      --hard: switch
      --merge: switch
      --keep: switch
      --recurse-submodules: {bare: true}
      -p --patch: switch
      -N --intent-to-add: switch
      --pathspec-from-file: text
      --pathspec-file-nul: switch
    arguments: {revision: {many: true, required: false}}
  fetch:
    options:
      -v --verbose: switch
      -q --quiet: switch
      --all: switch
      --set-upstream: switch
      -a --append: switch
      --atomic: switch
      --upload-pack: text
      -f --force: switch
      -m --multiple: switch
      -t --tags: switch
      -n: switch
      -j --jobs: text
      --prefetch: switch
      -p --prune: switch
      -P --prune-tags: switch
      --recurse-submodules: {bare: true}
      --dry-run: switch
      --write-fetch-head: switch
      -k --keep: switch
      -u --update-head-ok: switch
      --progress: switch
      --depth: text
      --shallow-since: text
      --shallow-exclude: text
      --deepen: text
      --unshallow: switch
      --refetch: switch
      --update-shallow: switch
      --refmap: text
      -o --server-option: text
      -4 --ipv4: switch
      -6 --ipv6: switch
      --negotiation-tip: text
      --negotiate-only: switch
      --filter: text
      --auto-maintenance: switch
      --auto-gc: switch
      --show-forced-updates: switch
      --write-commit-graph: switch
      --stdin: switch
    arguments: {words: {many: true, required: false}}
  pull:
    options:
      -q --quiet: switch
      -r --rebase: {bare: true}
      --ff-only: switch
      --recurse-submodules: {bare: true}
    arguments: {words: {many: true, required: false}}
  status:
    options: {-s --short: switch, -b --branch: switch}
  rev-parse:
    options:
      --short: {type: switch, hidden: true}
      --show-toplevel: {type: switch, hidden: true}
    arguments: {revision: {required: false}}
  config:
    options: {--global: switch, --system: switch, --local: switch, --add: switch}
    arguments: {name: {pattern: '.+\..+'}, value: {required: false}}
  remote:
    commands:
      add:
        arguments: {name: text, url: text}
  submodule:
    commands:
      init:
      sync:
        options: {--recursive: {type: switch, hidden: true}}
      update:
        options:
          --init: {type: switch, hidden: true}
          --recursive: {type: switch, hidden: true}
          --remote: {type: switch, hidden: true}
          --depth: {type: int, hidden: true}
          -j --jobs: {type: int, hidden: true}
        arguments: {paths: {many: true, required: false}}
  lfs:
    commands: {install: , pull: }
