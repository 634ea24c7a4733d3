# Rules that every program shares. Programs are linked by gcc, as most users' are, unless a sanitizer needs its compiler.

PROGRAM_LINKER = $(if $(SANITIZE),$(CC) $(SANITIZE_FLAGS),$(if $(IS_CLANG),gcc,$(CC)))
# For programs with target regions of their own.
OFFLOAD_LINKER = $(CC) -O3 -fopenmp $(OFFLOAD_FLAGS) $(SANITIZE_FLAGS)
link_program = $(call SAY,link) $(PROGRAM_LINKER) $(LDFLAGS) $(filter %.o,$^) $(LIBRARY) $(FERRY_LIBS) $1 -o $@

$(BUILDDIR)/programs/%.o: %.c $(FLAGS_FILE)
	$(call SAY,cc) $(CC) $(ALL_CFLAGS) $(PROGRAM_CFLAGS) -MMD -MP -c $< -o $@

-include $(wildcard $(BUILDDIR)/programs/*/*.d $(BUILDDIR)/programs/*/*/*.d)

# Tests ask for more memory than there is, and expect NULL.
export ASAN_OPTIONS ?= allocator_may_return_null=1
export TSAN_OPTIONS ?= allocator_may_return_null=1

# The x86-64 device otherwise gives each team one thread, and barriers go untested.
RUN_ENVIRONMENT := $(if $(filter cpu,$(OFFLOAD)),KMP_TEAMS_THREAD_LIMIT=64 OMP_NUM_THREADS=4 OMP_WAIT_POLICY=passive)

include mk/tests.mk
include mk/long.mk
include mk/examples.mk
include mk/cufft.mk
include mk/perf.mk
