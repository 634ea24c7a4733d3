# The tests. ARGS="--filter interp/*" picks among the Criterion suites.

test_objects = $(patsubst %.c,$(BUILDDIR)/programs/%.o,$(wildcard $1))
for_each_isa = set -e; for isa in $(ISAS); do echo "FERRY_ISA=$$isa $<"; FERRY_ISA=$$isa $(RUN_ENVIRONMENT) $1; done

.PHONY: tests check check-suite check-numpy check-lookup
check: check-suite check-numpy check-lookup

# The suites: one program, run once for each instruction set.
SUITE := $(BUILDDIR)/ferry-tests
SUITE_OBJECTS := $(call test_objects,tests/*.c tests/support/*.c)

$(SUITE): $(SUITE_OBJECTS) $(LIBRARY)
	$(call link_program,-lcriterion)

check-suite: $(SUITE)
	@$(call for_each_isa,$< $(ARGS))

# NumPy writes calls and its answers to a file, and a program replays them.
REPLAY := $(BUILDDIR)/ferry-numpy-tests
REPLAY_OBJECTS := $(call test_objects,tests/numpy/replay.c tests/support/support.c)

$(REPLAY): $(REPLAY_OBJECTS) $(LIBRARY)
	$(call link_program,-lcriterion)

$(BUILDDIR)/numpy-cases: tests/numpy/cases.py
	$(call SAY,numpy) $(PYTHON) $< $@

check-numpy: $(REPLAY) $(BUILDDIR)/numpy-cases
	@$(call for_each_isa,NUMPY_CASES=$(BUILDDIR)/numpy-cases $<)

$(sort $(SUITE_OBJECTS) $(REPLAY_OBJECTS)): PROGRAM_CFLAGS += -O1 $(if $(filter-out none,$(OFFLOAD)),-DEXPECT_DEVICES)

# <ferry/lookup.h> under users' flags, which fuse multiply-adds. The library's compiler adds the target regions.
USERS := gcc g++ $(if $(IS_CLANG),clang clang++)
USER_PROGRAMS := $(addprefix $(BUILDDIR)/lookup/,$(USERS))
USER_FMA := $(if $(shell grep -m1 -w fma /proc/cpuinfo 2>/dev/null),-mfma)
USER_CLANG = -ffp-contract=fast -Wno-pass-failed -Wno-unknown-cuda-version $(OFFLOAD_FLAGS) \
	$(addprefix -Xarch_host ,$(USER_FMA)) $(if $(filter cpu,$(OFFLOAD)),$(addprefix -Xopenmp-target ,$(USER_FMA))) \
	$(if $(filter-out none,$(OFFLOAD)),-DHAS_TARGET_REGIONS)
USER_gcc = gcc -std=gnu11 $(USER_FMA)
USER_g++ = g++ -x c++ $(USER_FMA)
USER_clang = $(CC) -std=gnu11 $(USER_CLANG)
USER_clang++ = $(CC) -x c++ -fno-exceptions $(USER_CLANG)

$(USER_PROGRAMS:=.o): $(BUILDDIR)/lookup/%.o: tests/lookup/user.c $(wildcard include/*.h include/*/*.h) $(FLAGS_FILE)
	$(call SAY,cc) $(USER_$*) -O2 -fopenmp -Wall -Wextra $(if $(WERROR),-Werror) $(if $(USER_FMA),-DHAS_FMA) -Iinclude -c $< -o $@

$(filter $(BUILDDIR)/lookup/clang%,$(USER_PROGRAMS)): private PROGRAM_LINKER = $(OFFLOAD_LINKER)
$(USER_PROGRAMS): %: %.o $(call test_objects,tests/support/grids.c) $(LIBRARY)
	$(call link_program)

check-lookup: $(USER_PROGRAMS)
	@set -e; for program in $^; do echo "$$program"; $(RUN_ENVIRONMENT) $$program; done

tests: $(SUITE) $(REPLAY) $(USER_PROGRAMS)
