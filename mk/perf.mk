# Benchmarks. ARGS="--help" lists the filters.

BENCH := $(BUILDDIR)/ferry-perf
BENCH_OBJECTS := $(patsubst %.c,$(BUILDDIR)/programs/%.o,$(wildcard perf/*.c perf/peers/*.c))

$(BENCH_OBJECTS): PROGRAM_CFLAGS += -O2 -Itests/support
$(BUILDDIR)/programs/perf/peers/ceiling.o: PROGRAM_CFLAGS += $(OFFLOAD_FLAGS) $(if $(filter-out none,$(OFFLOAD)),-DHAS_DEVICES)

$(BENCH): private PROGRAM_LINKER = $(OFFLOAD_LINKER)
$(BENCH): $(BENCH_OBJECTS) $(LIBRARY)
	$(call link_program,-lgsl -lgslcblas)

.PHONY: perf compare check-perf
perf: $(BENCH)
	@$(RUN_ENVIRONMENT) $< --csv $(BUILDDIR)/perf.csv $(ARGS)

# PEER_PYTHON is the interpreter that has CuPy, PyTorch or JAX.
compare: perf
	@$(or $(PEER_PYTHON),$(PYTHON)) perf/peers/compare.py $(BUILDDIR)/perf.csv

# Every benchmark verifies its result, so small runs of them are tests too.
check: check-perf
check-perf: $(BENCH)
	@$(RUN_ENVIRONMENT) $< --size 20000 --seconds 0 --skip knots=10000000 >/dev/null
