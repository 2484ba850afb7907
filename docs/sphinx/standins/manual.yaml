# The manual's examples run the real programs, which the rehearsal's PATH would hide.
# They are in a sandbox already, and it has no bubblewrap with which to start another.
command: execdocs
source: this project's pyproject.toml
arguments: {words: {type: rest, required: false}}
does:
  - {runs: [python3, -m, sphinxext.execdocs, "${words}", --no-sandbox], if: &rehearses words=run|survey|standin}
  - {runs: [python3, -m, sphinxext.execdocs, "${words}"], unless: *rehearses}
---
command: pytest
source: pytest's documentation, "Calling pytest through python -m pytest"
arguments: {words: {type: rest, required: false}}
does:
  - runs: [python3, -m, pytest, "${words}", --execdocs-no-sandbox]
---
command: sphinx-build
source: Sphinx's own __main__.py
arguments: {words: {type: rest, required: false}}
does:
  - runs: [python3, -m, sphinx, "${words}"]
