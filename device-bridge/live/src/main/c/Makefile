# Builds the agent, the relay and the stand-in driver into OUT. It needs only a C compiler and glibc's headers, so this
# folder can also be copied to a cluster and built there. Without a compiler it says so and succeeds: everything else in
# Offscope works.

OUT ?= .
# The wrappers of dlsym and dlopen rely on the tail calls of -O2, so it comes after the user's flags.
FLAGS = -std=c11 -Wall -Wextra -Werror -D_GNU_SOURCE $(CFLAGS) -O2 -foptimize-sibling-calls
# Inlining across files makes recording a launch cheaper; one partition keeps glibc.h's symbol version with its use.
WHOLE = -flto -flto-partition=one
WHOLE := $(shell $(CC) $(WHOLE) -Werror -shared -x c /dev/null -o /dev/null 2>/dev/null && echo $(WHOLE))
COMMON = $(wildcard common/*) Makefile

.PHONY: all
ifeq ($(and $(filter Linux,$(shell uname -s)),$(shell command -v $(firstword $(CC)))),)
all:
	@echo "offscope: live debugging needs Linux and a C compiler, so the agent is not built." >&2
else
all: $(OUT)/liboffscope-agent.so $(OUT)/liboffscope-driver.so $(OUT)/offscope-relay
endif

# Each is renamed into place, since overwriting a library crashes the programs that have it loaded.
$(OUT)/liboffscope-agent.so: $(wildcard agent/*) $(COMMON)
	mkdir -p $(OUT)
	$(CC) $(FLAGS) $(WHOLE) -fno-plt -include agent/glibc.h -shared -fPIC -fvisibility=hidden -Wl,-z,defs,-z,nodelete,-Bsymbolic \
		$(filter %.c,$^) -Wl,--no-as-needed -l:libdl.so.2 -o $@.part
	mv $@.part $@

$(OUT)/liboffscope-driver.so: $(wildcard driver/*) agent/glibc.h Makefile
	mkdir -p $(OUT)
	$(CC) $(FLAGS) -include agent/glibc.h -DFIRST_DLSYM -shared -fPIC -pthread -fvisibility=hidden \
		-Wl,-z,defs,-z,nodelete,-Bsymbolic $(filter %.c,$^) -Wl,--no-as-needed -l:libdl.so.2 -o $@.part
	mv $@.part $@

$(OUT)/offscope-relay: $(wildcard relay/*) $(COMMON)
	mkdir -p $(OUT)
	$(CC) $(FLAGS) $(filter %.c,$^) -o $@.part
	mv $@.part $@
