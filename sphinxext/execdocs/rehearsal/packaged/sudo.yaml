command: sudo
source: the manual page sudo(8), version 1.9
options:
  -A --askpass: switch
  -E: switch
  --preserve-env: {bare: true}
  -g --group: text
  -H --set-home: switch
  -h --help: switch
  -i --login: switch
  -K --remove-timestamp: switch
  -k --reset-timestamp: switch
  -l --list: switch
  -n --non-interactive: switch
  -p --prompt: text
  -S --stdin: switch
  -s --shell: switch
  -u --user: text
  -v --validate: switch
arguments: {command: rest}
