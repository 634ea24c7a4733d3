# The Criterion suites: one program, run once for each instruction set. ARGS="--filter interp/*" picks tests.

SUITE := $(BUILDDIR)/ferry-tests
SUITE_OBJECTS := $(patsubst %.c,$(BUILDDIR)/programs/%.o,$(wildcard tests/*.c tests/support/*.c))

$(SUITE_OBJECTS): PROGRAM_CFLAGS += -O1 $(if $(filter-out none,$(OFFLOAD)),-DEXPECT_DEVICES)

$(SUITE): $(SUITE_OBJECTS) $(LIBRARY)
	$(call link_program,-lcriterion)

.PHONY: check check-suite
check: check-suite

check-suite: $(SUITE)
	@set -e; for isa in $(ISAS); do echo "FERRY_ISA=$$isa"; FERRY_ISA=$$isa $(RUN_ENVIRONMENT) $(SUITE) $(ARGS); done
