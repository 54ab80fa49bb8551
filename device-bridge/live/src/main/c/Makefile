# Builds the agent, the relay, the stand-in driver and the signal forwarder into OUT. It needs only a C compiler and
# glibc's headers, so this folder can also be copied to a cluster and built there. Without a compiler it says so and
# succeeds: everything else in Offscope works.

OUT ?= .
# Such as -fsanitize=address, for all that runs outside Offscope's own process.
SANITIZE ?=

# The agent's folders, lowest first. A file calls only into its own folder and earlier ones; "make layers" checks that.
LAYERS = common agent/host agent/recording agent/device agent/events agent/runtimes agent/hooks

# The wrappers of dlsym and dlopen rely on the tail calls of -O2, so it comes after the user's flags.
FLAGS = -std=c11 -Wall -Wextra -Werror -D_GNU_SOURCE -I. -Iagent -include common/glibc.h $(CFLAGS) -O2 -foptimize-sibling-calls
LIBRARY = -shared -fPIC -fvisibility=hidden -Wl,-z,defs,-z,nodelete,-Bsymbolic
# Once it is preloaded, a runtime that opens this name gets it, whatever has become of LD_LIBRARY_PATH.
DRIVER_NAME = -Wl,-soname,libcuda.so,--version-script=driver/versions.map
OLD_GLIBC = -Wl,--no-as-needed -l:libdl.so.2 -l:libpthread.so.0
# Inlining across files makes recording a launch cheaper; one partition keeps glibc.h's symbol version with its use.
WHOLE = -flto -flto-partition=one
WHOLE := $(shell $(CC) $(WHOLE) -Werror -shared -x c /dev/null -o /dev/null 2>/dev/null && echo $(WHOLE))
HEADERS = $(wildcard protocol/* common/*.h) Makefile

.PHONY: all layers
ifeq ($(and $(filter Linux,$(shell uname -s)),$(shell command -v $(firstword $(CC)))),)
all:
	@echo "offscope: live debugging needs Linux and a C compiler, so the agent is not built." >&2
else
all: $(addprefix $(OUT)/,liboffscope-agent.so liboffscope-driver.so liboffscope-signals.so offscope-relay)
endif

# Usage: $(call link,FLAGS). It is renamed into place, since overwriting a library crashes the programs that have it loaded.
link = mkdir -p $(OUT) && $(CC) $(FLAGS) $(filter %.c,$^) $(1) -o $@.part && mv $@.part $@

$(OUT)/liboffscope-agent.so: $(wildcard $(LAYERS:=/*)) $(HEADERS)
	$(call link,$(WHOLE) $(SANITIZE) -fno-plt $(LIBRARY) $(OLD_GLIBC))

$(OUT)/liboffscope-driver.so: $(wildcard driver/* agent/host/loader.*) common/system.c $(HEADERS)
	$(call link,$(SANITIZE) $(LIBRARY) $(DRIVER_NAME) $(OLD_GLIBC))

$(OUT)/liboffscope-signals.so: signals/forward.c common/system.c $(HEADERS)
	$(call link,$(LIBRARY))

$(OUT)/offscope-relay: $(wildcard relay/* common/*) $(HEADERS)
	$(call link,$(SANITIZE) $(OLD_GLIBC))

layers:
	@CC="$(CC) $(FLAGS) -O0" ./check-layers $(LAYERS)
