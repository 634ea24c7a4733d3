# Rules that every program shares. Programs are linked by gcc, as most users' are, unless a sanitizer needs its compiler.

PROGRAM_LINKER = $(if $(SANITIZE),$(CC) $(SANITIZE_FLAGS),$(if $(IS_CLANG)$(IS_ICX),gcc,$(CC)))
# For programs with target regions of their own.
OFFLOAD_LINKER = $(DEVICE_ENVIRONMENT) $(CC) -O3 $(OPENMP) $(OFFLOAD_FLAGS) $(DEVICE_LINK_FLAGS) $(OFFLOAD_SANITIZER)
# Given -fsanitize, Clang would link the static runtime into the x86-64 device's image too. ASan's shared one has UBSan.
SHARED_ASAN = $(shell $(CC) -print-file-name=libclang_rt.asan-x86_64.so)
OFFLOAD_SANITIZER = $(if $(and $(SANITIZE),$(filter cpu,$(OFFLOAD))),$(SHARED_ASAN) -rpath $(dir $(SHARED_ASAN)),$(SANITIZE_FLAGS))
link_program = $(call SAY,link) $(PROGRAM_LINKER) $(LDFLAGS) $(filter %.o,$^) $(LIBRARY) $(FERRY_LIBS) $1 -o $@

$(BUILDDIR)/programs/%.o: %.c $(FLAGS_FILE)
	$(call SAY,cc) $(CC) $(ALL_CFLAGS) $(PROGRAM_CFLAGS) -MMD -MP -c $< -o $@

-include $(wildcard $(BUILDDIR)/programs/*/*.d $(BUILDDIR)/programs/*/*/*.d)

RUN_ENVIRONMENT := $(DEVICE_ENVIRONMENT)

# Tests ask for more memory than there is, and expect NULL.
export ASAN_OPTIONS ?= allocator_may_return_null=1
# ThreadSanitizer cannot see the locks inside the OpenMP runtime.
export TSAN_OPTIONS ?= allocator_may_return_null=1:ignore_noninstrumented_modules=1
export LSAN_OPTIONS ?= suppressions=$(CURDIR)/tests/leaks.supp:print_suppressions=0

include mk/tests.mk
include mk/long.mk
include mk/examples.mk
include mk/cufft.mk
include mk/perf.mk
include mk/chart.mk
include mk/fortran.mk
include mk/docs.mk

.PHONY: programs
programs: tests $(BENCH) examples
