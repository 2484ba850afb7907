# The manual's examples run the real programs, which the rehearsal's PATH would hide.
command: execdocs
source: this project's pyproject.toml
arguments: {words: {type: rest, required: false}}
does:
  - runs: [python3, -m, sphinxext.execdocs, "${words}"]
---
command: pytest
source: pytest's documentation, "Calling pytest through python -m pytest"
arguments: {words: {type: rest, required: false}}
does:
  - runs: [python3, -m, pytest, "${words}"]
---
command: sphinx-build
source: Sphinx's own __main__.py
arguments: {words: {type: rest, required: false}}
does:
  - runs: [python3, -m, sphinx, "${words}"]
