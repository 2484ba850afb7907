# `make grammars` writes sphinxext/execdocs/syntax/grammar/packaged/ again, from the real tools.
# It needs micromamba, git and Debian's apt. The tools are unpacked below TOOLS, never installed,
# and are only asked for their help. Sources and wheels are read as text, never built or run.
TOOLS ?= $(CURDIR)/.tools/grammars
GITHUB ?= https://github.com

CONDA_TOOLS := python=3.12 pip cmake conda curl docker-buildx docker-cli docker-compose git \
	git-lfs kubernetes-client kubernetes-helm make podman uv wget
# One set a word: dnf's plugins cannot stand beside zypper.
DEBIAN_TOOLS := dnf,dnf-plugins-core,rpm zypper \
	apt,dmidecode,dpkg,gpg,kmod,passwd,pciutils,procps,sudo,systemd,util-linux
AMD_SOURCES := amdsmi rocBLAS rocm-systems ROCmValidationSuite

.PHONY: grammars

grammars: venv $(TOOLS)/conda/done $(TOOLS)/debian/done $(AMD_SOURCES:%=$(TOOLS)/sources/%) \
		$(TOOLS)/sources/DeepSpeed $(TOOLS)/wheels/done
	$(BIN)/python -m grammars $(TOOLS) $(ONLY)

$(TOOLS)/conda/done:
	micromamba create --quiet --yes --prefix $(@D) --channel conda-forge $(CONDA_TOOLS)
	$(@D)/bin/python -m pip install --quiet --upgrade pip huggingface_hub
	$(@D)/bin/python -m pip install --quiet --target $(TOOLS)/hub0 'huggingface_hub<1'
	touch $@

$(TOOLS)/debian/done:
	mkdir -p $(@D) $(TOOLS)/debs/partial
	for set in $(DEBIAN_TOOLS); do \
		apt-get install --quiet --yes --download-only --reinstall --no-install-recommends \
			-o Debug::NoLocking=1 -o Dir::Cache::archives=$(TOOLS)/debs $$(echo $$set | tr , ' ') \
			|| exit; \
	done
	for deb in $(TOOLS)/debs/*.deb; do dpkg --extract $$deb $(@D) || exit; done
	touch $@

# PyTorch's wheel for macOS has the same launcher, and no GPU libraries.
$(TOOLS)/wheels/done:
	$(BIN)/python -m pip download --quiet --no-deps --only-binary :all: --dest $(@D) accelerate vllm
	$(BIN)/python -m pip download --quiet --no-deps --only-binary :all: --dest $(@D) \
		--platform macosx_14_0_arm64 --python-version 3.12 torch
	touch $@

$(TOOLS)/sources/DeepSpeed:
	git clone --quiet --bare --depth 1 --filter=blob:none $(GITHUB)/deepspeedai/DeepSpeed $@

$(TOOLS)/sources/%:
	git clone --quiet --bare --depth 1 --filter=blob:none $(GITHUB)/ROCm/$* $@
