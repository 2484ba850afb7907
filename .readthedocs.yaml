version: 2

build:
  os: ubuntu-24.04
  tools:
    python: "3.11"
  jobs:
    pre_build:
      # The records of hardware runs, which the pages' stamps come from.
      - .github/records.sh fetch docs/results

python:
  install:
    - requirements: docs/sphinx/requirements.txt
    - method: pip
      path: .

sphinx:
  configuration: docs/conf.py
  fail_on_warning: true
