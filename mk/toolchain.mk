# From the settings to flags. What depends on the devices is in vendors.mk.

include mk/detect.mk

HASH := \#
VERSION := $(shell sed -n 's/^$(HASH)define FERRY_VERSION "\(.*\)"/\1/p' include/ferry.h)
override CC := $(or $(CC),$(if $(filter intel,$(OFFLOAD)),$(abspath $(INTEL_PATH))/bin/icx,clang-19))
CC_VERSION := $(shell $(CC) --version 2>/dev/null | head -n 1)
IS_CLANG := $(findstring clang,$(CC_VERSION))
IS_ICX := $(findstring oneAPI,$(CC_VERSION))
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
PYTHON ?= $(firstword $(wildcard .tools/python/bin/python) python3)

CFLAGS ?= -O3
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla $(if $(WERROR),-Werror)
WARNINGS += $(if $(IS_CLANG)$(IS_ICX),-Wno-pass-failed -Wno-unknown-cuda-version)
WARNINGS += $(if $(IS_ICX),-Wno-overriding-option -Wno-bitwise-instead-of-logical)
# These come after the user's CFLAGS, since the results depend on them.
EXACT := -std=c99 -pedantic-errors -fno-fast-math -ffp-contract=off -fno-strict-aliasing -fno-math-errno -fno-trapping-math
# By default icx changes results, calls libraries of its own, and makes code that gcc will not link.
EXACT := $(if $(IS_ICX),-fp-model=precise -no-fma -no-intel-lib -fPIC) $(EXACT)
OPENMP := $(if $(IS_ICX),-fiopenmp,-fopenmp)
SANITIZE_FLAGS := $(if $(SANITIZE),-g -fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
ALL_CFLAGS = $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(EXACT) $(SANITIZE_FLAGS) $(OPENMP) -D_GNU_SOURCE -Iinclude

ISAS := baseline $(if $(filter x86_64%,$(MACHINE)),avx2 avx512)
ISA_FLAGS_avx2 := -mavx2 -mfma -mbmi2 -mprfchw
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx2) -mavx512vl -mavx512bw -mavx512dq -mprefer-vector-width=512

ifdef IS_CLANG
LLVM_BIN := $(dir $(realpath $(shell command -v $(CC))))
LLVM_LIB := $(realpath $(LLVM_BIN)../lib)
LLVM_MAJOR := $(firstword $(subst ., ,$(shell $(CC) -dumpversion)))
OPENMP_LIBS := -L$(LLVM_LIB) -Wl,-rpath,$(LLVM_LIB) $(if $(filter-out none,$(OFFLOAD)),-lomptarget) -lomp
else
OPENMP_LIBS := -lgomp
endif

include mk/vendors.mk

# What a program needs beside libferry.a.
FERRY_LIBS := $(OPENMP_LIBS) -lm -lpthread $(if $(filter-out none,$(OFFLOAD)),-ldl)

ifeq ($(MACHINE),)
PROBLEM := There is no compiler $(CC). Run `make setup OFFLOAD="$(OFFLOAD)"`, or set CC
else ifneq ($(if $(IS_ICX),intel),$(filter intel,$(OFFLOAD)))
PROBLEM := OFFLOAD = intel and CC = icx go together, but they are $(OFFLOAD) and $(CC)
else ifeq ($(IS_CLANG)$(IS_ICX)$(filter none,$(OFFLOAD)),)
PROBLEM := OFFLOAD = $(OFFLOAD) needs Clang, but CC is $(CC)
endif

SUMMARY := OFFLOAD = $(strip $(OFFLOAD) $(GPU_ARCHS))

# Everything depends on this file, which changes when a flag does.
FLAGS_FILE := $(BUILDDIR)/flags
RECORDED := $(CC) $(ALL_CFLAGS) $(OFFLOAD_FLAGS) $(KERNEL_FLAGS) $(PRELINK_FLAGS) $(LDFLAGS) $(FERRY_LIBS) $(foreach isa,$(ISAS),$(ISA_FLAGS_$(isa)))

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
