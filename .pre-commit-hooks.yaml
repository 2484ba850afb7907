- id: execdocs-check
  name: execdocs check
  description: Find broken commands in reST and Markdown pages without running any.
  entry: execdocs check --no-conf
  language: python
  types_or: [rst, markdown]
