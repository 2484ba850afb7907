version: 2

build:
  os: ubuntu-24.04
  tools:
    python: "3.11"

python:
  install:
    - requirements: docs/sphinx/requirements.txt
    - method: pip
      path: .

sphinx:
  configuration: docs/conf.py
  fail_on_warning: true
