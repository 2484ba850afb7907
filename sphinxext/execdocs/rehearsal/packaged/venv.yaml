command: python3 -m venv
source: Python 3.11, `python3 -m venv --help`
style: argparse
options:
  -h --help: switch
  --system-site-packages: switch
  --symlinks: switch
  --copies: switch
  --clear: switch
  --upgrade: switch
  --without-pip: switch
  --prompt: text
  --upgrade-deps: switch
arguments: {folder: {many: true}}
