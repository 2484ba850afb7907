# Targets that meet real tools. They download gigabytes, so the weekly workflow runs them.
.PHONY: live parsers

$(BIN)/uv: | venv
	$(BIN)/pip install --quiet uv==0.13.15

IMAGE ?= docker.io/library/debian:12
CPU_GUIDE := $(BIN)/execdocs run docs/how-to/serving/no-gpu.rst --strict --results docs/results

# The page installs all that it needs. Status 2 says that the run could not start.
live: venv
	$(CPU_GUIDE) --image $(IMAGE) || { [ $$? = 2 ] && echo "So it runs on this host." && $(CPU_GUIDE) --live; }
	$(MAKE) --no-print-directory html
	@echo "The stamp and the charts: _build/html/how-to/serving/no-gpu.html"

parsers: venv $(BIN)/uv
	$(BIN)/python docs/sphinx/parsers/check.py docs/how-to --data docs/data --installs .tools/parsers
