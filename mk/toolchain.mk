# From the settings to flags. Everything that depends on a compiler's version or a vendor is here.

include mk/detect.mk

VERSION := $(shell sed -n 's/^\#define FERRY_VERSION "\(.*\)"/\1/p' include/ferry.h)
IS_CLANG := $(findstring clang,$(shell $(CC) --version 2>/dev/null))
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
PYTHON ?= $(firstword $(wildcard .tools/python/bin/python) python3)

CFLAGS ?= -O3
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla $(if $(WERROR),-Werror)
WARNINGS += $(if $(IS_CLANG),-Wno-pass-failed -Wno-unknown-cuda-version)
# These come after the user's CFLAGS, since the results depend on them.
EXACT := -std=c99 -pedantic-errors -fno-fast-math -ffp-contract=off -fno-strict-aliasing -fno-math-errno -fno-trapping-math
SANITIZE_FLAGS := $(if $(SANITIZE),-g -fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
ALL_CFLAGS = $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(EXACT) $(SANITIZE_FLAGS) -fopenmp -D_GNU_SOURCE -Iinclude

ISAS := baseline $(if $(filter x86_64%,$(MACHINE)),avx2 avx512)
ISA_FLAGS_avx2 := -mavx2 -mfma -mbmi2
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx2) -mavx512vl -mavx512bw -mavx512dq -mprefer-vector-width=512

ifdef IS_CLANG
LLVM_BIN := $(dir $(realpath $(shell command -v $(CC))))
LLVM_LIB := $(realpath $(LLVM_BIN)../lib)
LLVM_MAJOR := $(firstword $(subst ., ,$(shell $(CC) -dumpversion)))
# Debian's Clang does not find its own device bitcode.
export LIBRARY_PATH := $(LLVM_LIB)$(if $(LIBRARY_PATH),:$(LIBRARY_PATH))
OPENMP_LIBS := -L$(LLVM_LIB) -Wl,-rpath,$(LLVM_LIB) $(if $(filter-out none,$(OFFLOAD)),-lomptarget) -lomp
else
OPENMP_LIBS := -lgomp
endif
# What a program needs beside libferry.a.
FERRY_LIBS := $(OPENMP_LIBS) -lm -lpthread $(if $(filter-out none,$(OFFLOAD)),-ldl)

GPU_FLAGS := -DFERRY_OFFLOAD_LLVM_GPU -foffload-lto -fopenmp-assume-no-thread-state -fopenmp-assume-no-nested-parallelism

ifeq ($(OFFLOAD),nvidia)
override ARCHS := $(or $(ARCHS),$(NVIDIA_ARCHS),sm_80 sm_90)
OFFLOAD_FLAGS := $(addprefix --offload-arch=,$(ARCHS)) --cuda-path=$(abspath $(CUDA_PATH)) $(GPU_FLAGS)
PRELINK_FLAGS := -O3 -fopenmp $(OFFLOAD_FLAGS) -L$(LLVM_LIB) -lomptarget.devicertl -Xlinker --ptxas-arg=--minnctapersm=4
CUDA_MAJOR := $(shell $(CUDA_PATH)/bin/ptxas --version 2>/dev/null | sed -n 's/.*release \([0-9]*\).*/\1/p')
CUDA_REMEDY := Run `make setup OFFLOAD=nvidia`, or set CUDA_PATH to a CUDA 12 toolkit; it works under a CUDA 13 driver
ifeq ($(CUDA_MAJOR),)
PROBLEM := There is no $(CUDA_PATH)/bin/ptxas. $(CUDA_REMEDY)
else ifeq ($(shell test $(CUDA_MAJOR) -ge 13 -a "0$(LLVM_MAJOR)" -lt 22 && echo rejected),rejected)
PROBLEM := LLVM $(LLVM_MAJOR) rejects the GPU images of CUDA $(CUDA_MAJOR), and would run on the host. $(CUDA_REMEDY)
endif
else ifeq ($(OFFLOAD),cpu)
OFFLOAD_FLAGS := -fopenmp-targets=x86_64-pc-linux-gnu -DFERRY_OFFLOAD_CPU
PRELINK_FLAGS := --offload-link -Xoffload-linker -L$(LLVM_LIB) -Xoffload-linker -lomp -Xoffload-linker -lm
else ifneq ($(OFFLOAD),none)
PROBLEM := OFFLOAD is "$(OFFLOAD)"; config.mk lists what it can be
endif

ifeq ($(MACHINE),)
PROBLEM := There is no compiler $(CC). Run `make setup`, or set CC
else ifeq ($(IS_CLANG)$(filter none,$(OFFLOAD)),)
PROBLEM := OFFLOAD = $(OFFLOAD) needs Clang, but CC is $(CC)
endif

SUMMARY := OFFLOAD = $(strip $(OFFLOAD) $(ARCHS))

# Everything depends on this file, which changes when a flag does.
FLAGS_FILE := $(BUILDDIR)/flags
RECORDED := $(CC) $(ALL_CFLAGS) $(OFFLOAD_FLAGS) $(LDFLAGS) $(FERRY_LIBS) $(foreach isa,$(ISAS),$(ISA_FLAGS_$(isa)))

.PHONY: info always
$(FLAGS_FILE): always
	$(if $(PROBLEM),$(error $(PROBLEM)))
	@mkdir -p $(@D)
	@echo '$(RECORDED)' | cmp -s - $@ || { echo 'Building with $(CC), $(SUMMARY) $(OFFLOAD_NOTE)'; echo '$(RECORDED)' >$@; }

info:
	@echo 'Ferry $(VERSION), $(SUMMARY) $(OFFLOAD_NOTE)'
	@echo 'compile:          $(CC) $(ALL_CFLAGS)'
	@echo 'offload:          $(OFFLOAD_FLAGS)'
	@echo 'instruction sets: $(ISAS)'
	@echo 'link with:        $(LIBRARY) $(FERRY_LIBS)'
	@echo '$(subst `,",$(PROBLEM))'

# V=1 shows the commands.
SAY = $(if $(V),,@echo '  $1 $(patsubst $(BUILDDIR)/%,%,$@)';) mkdir -p $(@D);
