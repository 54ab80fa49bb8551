# Most targets install the system packages that they need, and say so.

FONT_PACKAGES = libpangoft2-1.0-0 fonts-dejavu-core
WINDOW_PACKAGES = $(FONT_PACKAGES) libgtk-3-0 libxtst6 libgl1
AGENT_PACKAGES = gcc libc6-dev
DISPLAY_PACKAGES = $(WINDOW_PACKAGES) xvfb python3

C_SOURCE = device-bridge/live/src/main/c

PREFIX ?= /usr/local
export PREFIX

.PHONY: agent bench build demo fuzz gpu-kit install uninstall package test test-package test-slow test-virtual lint format clean

build:
	@scripts/install-packages $(WINDOW_PACKAGES) $(AGENT_PACKAGES)
	@./offscope --version

# For recording on machines without Java; see docs/live.md.
agent:
	@scripts/build-agent build/agent
	@ls -d "$$PWD/build/agent/liboffscope-agent.so"

# One folder that tries Offscope on a real GPU; see docs/gpu-kit.md.
gpu-kit:
	@scripts/install-toolchains
	@scripts/build-gpu-kit

demo: build
	@./offscope demo

# These two need no root if PREFIX is yours, so they install no system package; see docs/install.md.
install:
	@scripts/install

uninstall:
	@scripts/install --remove

package:
	@scripts/install-packages $(WINDOW_PACKAGES) $(AGENT_PACKAGES) dpkg-dev libxi6 libxrender1 libxxf86vm1
	@scripts/package

test: lint
	@scripts/install-packages $(FONT_PACKAGES) $(AGENT_PACKAGES)
	@scripts/install-toolchains
	scripts/build-test-programs
	scripts/mvn clean verify
	scripts/test-launcher
	scripts/test-console

# What builds a second copy of something. It follows "make test".
test-slow:
	scripts/test-sanitized
	scripts/test-gpu-kit
	scripts/test-package quick

test-package: package
	@scripts/install-packages $(DISPLAY_PACKAGES) bubblewrap desktop-file-utils lintian
	@scripts/install-toolchains
	scripts/build-test-programs
	scripts/test-package

# Runs every benchmark, and fails at the end if one missed its goal; see docs/performance.md.
bench:
	@scripts/install-packages $(DISPLAY_PACKAGES) $(AGENT_PACKAGES) lnav jq time clang-19 lld-19 llvm-19
	@missed=0; for bench in scripts/bench-*; do echo "== $$bench"; $$bench || missed=1; done; exit $$missed

# Every program of fixtures/virtual with every compiler, at -O0 and -O2.
test-virtual:
	@scripts/install-toolchains
	scripts/build-test-programs matrix
	scripts/mvn -Dquick -pl device-bridge/live -am test -Dtest='Virtual*Test' -Dsurefire.failIfNoSpecifiedTests=false

fuzz:
	@scripts/install-packages $(AGENT_PACKAGES)
	scripts/fuzz

lint:
	@scripts/install-packages shellcheck $(AGENT_PACKAGES)
	shellcheck offscope .ci/run $$(grep -rlE '^#!.*sh$$' scripts packaging $(C_SOURCE))
	$(MAKE) --no-print-directory -C $(C_SOURCE) layers
	scripts/mvn --quiet spotless:check

format:
	scripts/mvn --quiet spotless:apply

clean:
	scripts/mvn --quiet clean
	rm -rf build
