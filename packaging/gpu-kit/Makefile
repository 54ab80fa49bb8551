# Run by scripts/build-gpu-kit, which sets OUT and VERSIONS. Fills OUT/gpu-kit-payload/programs/RUNTIME-ARCH.

VPATH := ../../fixtures/function-traces/src ../../fixtures/virtual/programs
PAYLOAD := $(OUT)/gpu-kit-payload
CUDA := $(OUT)/cuda12
ROCM := $(dir $(firstword $(wildcard /usr/lib/*/amdgcn/bitcode/ocml.bc /usr/lib/llvm-*/lib/clang/*/amdgcn/bitcode/ocml.bc)))
PROGRAMS := probe saxpy reduction queued timing faults families
export PATH := $(CUDA)/bin:$(PATH)

.DELETE_ON_ERROR:
.PHONY: all
all:

NVIDIA = --cuda-path=$(CUDA) -Wno-unknown-cuda-version -D__TC__=__DC__ -fopenmp-target-debug=3
AMD = --rocm-device-lib-path=$(ROCM)

# Usage: llvm,VERSION,ARCH,FLAGS. "generic" calls printf, which Debian cannot link for AMD.
define llvm
LIB$(1) := $(OUT)/runtimes/$(1)/usr/lib/llvm-$(1)/lib
all: $(addprefix $(PAYLOAD)/programs/llvm$(1)-$(2)/,$(PROGRAMS) debug_kind $(if $(filter sm_%,$(2)),generic))
$(PAYLOAD)/programs/llvm$(1)-$(2)/%: %.c
	mkdir -p $$(@D) && LIBRARY_PATH=$$(LIB$(1)) clang-$(1) -O2 -g -fopenmp --offload-arch=$(2) $(3) -Wno-pass-failed \
		-L$$(LIB$(1)) $$(addprefix -idirafter ,$$(wildcard $$(LIB$(1))/clang/*/include)) $$< -o $$@
endef
$(foreach v,$(VERSIONS),$(eval $(call llvm,$(v),sm_80,$(NVIDIA)))$(eval $(call llvm,$(v),sm_90,$(NVIDIA))))
$(foreach v,$(VERSIONS),$(eval $(call llvm,$(v),gfx90a,$(AMD))))

# GCC embeds PTX, which the driver compiles for any newer GPU.
ifneq ($(wildcard $(dir $(shell gcc -print-libgcc-file-name))accel/nvptx-none),)
all: $(addprefix $(PAYLOAD)/programs/gcc-sm_80/,$(PROGRAMS))
$(PAYLOAD)/programs/gcc-sm_80/%: %.c
	mkdir -p $(@D) && gcc -O2 -g -fopenmp -foffload=nvptx-none '-foffload-options=nvptx-none=-misa=sm_80 -latomic' \
		-fcf-protection=none -fno-stack-protector -no-pie $< -o $@
endif
