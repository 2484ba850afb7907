command: [pip, pip3, python3 -m pip]
source: pip 23.2.1, `pip COMMAND --help`
style: argparse
options:
  -h --help: {type: switch, anywhere: true}
  --debug: {type: switch, anywhere: true}
  --isolated: {type: switch, anywhere: true}
  --require-virtualenv: {type: switch, anywhere: true}
  --python: {anywhere: true}
  -v --verbose: {type: switch, anywhere: true}
  -V --version: {type: switch, anywhere: true}
  -q --quiet: {type: switch, anywhere: true}
  --log: {anywhere: true}
  --no-input: {type: switch, anywhere: true}
  --keyring-provider: {anywhere: true}
  --proxy: {anywhere: true}
  --retries: {anywhere: true}
  --timeout: {anywhere: true}
  --exists-action: {anywhere: true}
  --trusted-host: {anywhere: true}
  --cert: {anywhere: true}
  --client-cert: {anywhere: true}
  --cache-dir: {anywhere: true}
  --no-cache-dir: {type: switch, anywhere: true}
  --disable-pip-version-check: {type: switch, anywhere: true}
  --no-color: {type: switch, anywhere: true}
  --no-python-version-warning: {type: switch, anywhere: true}
  --use-feature: {anywhere: true}
  --use-deprecated: {anywhere: true}
does:
  - {prints: "pip 23.2.1, a stand-in", if: version}
  - {fails: "pip: a subcommand is required", unless: version}
commands:
  install:
    options:
      -r --requirement: file
      -c --constraint: file
      --no-deps: switch
      --pre: switch
      -e --editable: text
      --dry-run: switch
      -t --target: text
      --platform: text
      --python-version: text
      --implementation: text
      --abi: text
      --user: switch
      --root: text
      --prefix: text
      --src: text
      -U --upgrade: switch
      --upgrade-strategy: text
      --force-reinstall: switch
      -I --ignore-installed: switch
      --ignore-requires-python: switch
      --no-build-isolation: switch
      --use-pep517: switch
      --check-build-dependencies: switch
      --break-system-packages: switch
      -C --config-settings: text
      --global-option: text
      --compile: switch
      --no-compile: switch
      --no-warn-script-location: switch
      --no-warn-conflicts: switch
      --no-binary: text
      --only-binary: text
      --prefer-binary: switch
      --require-hashes: switch
      --progress-bar: text
      --root-user-action: text
      --report: text
      --no-clean: switch
      -i --index-url: {pattern: '\w+://\S+'}
      --extra-index-url: {pattern: '\w+://\S+'}
      --no-index: switch
      -f --find-links: text
    arguments: {package: {many: true, required: false}}
  download:
    options:
      -c --constraint: file
      -r --requirement: file
      --no-deps: switch
      --global-option: text
      --no-binary: text
      --only-binary: text
      --prefer-binary: switch
      --src: text
      --pre: switch
      --require-hashes: switch
      --progress-bar: text
      --no-build-isolation: switch
      --use-pep517: switch
      --check-build-dependencies: switch
      --ignore-requires-python: switch
      -d --dest: text
      --platform: text
      --python-version: text
      --implementation: text
      --abi: text
      --no-clean: switch
      -i --index-url: {pattern: '\w+://\S+'}
      --extra-index-url: {pattern: '\w+://\S+'}
      --no-index: switch
      -f --find-links: text
    arguments: {package: {many: true, required: false}}
  wheel:
    options:
      -w --wheel-dir: text
      --no-binary: text
      --only-binary: text
      --prefer-binary: switch
      --no-build-isolation: switch
      --use-pep517: switch
      --check-build-dependencies: switch
      -c --constraint: file
      -e --editable: text
      -r --requirement: file
      --src: text
      --ignore-requires-python: switch
      --no-deps: switch
      --progress-bar: text
      --no-verify: switch
      -C --config-settings: text
      --build-option: text
      --global-option: text
      --pre: switch
      --require-hashes: switch
      --no-clean: switch
      -i --index-url: {pattern: '\w+://\S+'}
      --extra-index-url: {pattern: '\w+://\S+'}
      --no-index: switch
      -f --find-links: text
    arguments: {package: {many: true, required: false}}
  uninstall:
    options:
      -r --requirement: file
      -y --yes: switch
      --root-user-action: text
      --break-system-packages: switch
    arguments: {package: {many: true, required: false}}
  show:
    options:
      -f --files: switch
    arguments: {package: {many: true}}
  list:
    options:
      -o --outdated: switch
      -u --uptodate: switch
      -e --editable: switch
      -l --local: switch
      --user: switch
      --path: text
      --pre: switch
      --format: text
      --not-required: switch
      --exclude-editable: switch
      --include-editable: switch
      --exclude: text
      -i --index-url: text
      --extra-index-url: text
      --no-index: switch
      -f --find-links: text
  freeze:
    options:
      -r --requirement: text
      -l --local: switch
      --user: switch
      --path: text
      --all: switch
      --exclude-editable: switch
      --exclude: text
  check:
  cache:
    options:
      --format: text
    arguments: {action: [dir, info, list, remove, purge], pattern: {required: false}}
  config:
    options:
      --editor: text
      --global: switch
      --user: switch
      --site: switch
    arguments: {action: [list, edit, get, set, unset, debug], words: {many: true, required: false}}
