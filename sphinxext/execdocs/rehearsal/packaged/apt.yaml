command: apt-get
source: the manual page apt-get(8), version 2.6
options:
  -h --help: {type: switch, anywhere: true}
  -y --yes --assume-yes: &switch {type: switch, anywhere: true, hidden: true}
  -q --quiet: *switch
  -f --fix-broken: *switch
  -m --fix-missing --ignore-missing: *switch
  -d --download-only: *switch
  -s --simulate --dry-run: *switch
  -V --verbose-versions: *switch
  --allow-change-held-packages: *switch
  --allow-downgrades: *switch
  --allow-insecure-repositories: *switch
  --allow-releaseinfo-change: *switch
  --allow-unauthenticated: *switch
  --autoremove --auto-remove: *switch
  --install-suggests: *switch
  --no-install-suggests: *switch
  --install-recommends: *switch
  --no-install-recommends: *switch
  --no-upgrade: *switch
  --only-upgrade: *switch
  --purge: *switch
  --reinstall: *switch
  --with-new-pkgs: *switch
  -o --option: {pattern: '.+=.*', anywhere: true, hidden: true}
  -t --target-release: {anywhere: true, hidden: true}
commands:
  update: &as-root
    does:
      - {needs: root, unless: simulate}
  clean: *as-root
  autoclean: *as-root
  install: &with-packages
    arguments:
      # A name, with any architecture, version or release; or a file.
      package:
        pattern: '[a-z0-9*^][a-z0-9+.*?^$-]+(:\w+)?(=[\w.+:~*-]+|/[\w-]+)?|\.{0,2}/.+\.deb'
        many: true
        required: false
    does:
      - {needs: root, unless: simulate}
      - {needs: "path=${package}", if: "package=*/*.deb", unless: "package=[a-z0-9]*"}
  reinstall: *with-packages
  remove: *with-packages
  purge: *with-packages
  autoremove: *with-packages
  upgrade: *with-packages
  dist-upgrade: *with-packages
  build-dep: *with-packages
  full-upgrade: {<<: *with-packages, hidden: true}
  download:
    arguments: {package: {many: true}}
---
command: apt
source: the manual page apt(8), version 2.6
arguments: {words: rest}
does:
  - {runs: [apt-get, "${words}"], unless: words=list|policy|search|show}
