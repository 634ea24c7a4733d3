# The suites of tests/faults/. They are a program of their own, since the linker diverts its allocations.

FAULTS := $(BUILDDIR)/ferry-faults
FAULTS_OBJECTS := $(patsubst %.c,$(BUILDDIR)/programs/%.o,$(wildcard tests/faults/*.c))
FAULTS_WRAPPED := malloc calloc posix_memalign free $(addprefix ferry_offload_,alloc alloc_pinned free free_pinned transfer)
FAULTS_WRAPPED += hwloc_bitmap_alloc hwloc_bitmap_free hwloc_set_cpubind

$(FAULTS_OBJECTS): PROGRAM_CFLAGS += -O1

$(FAULTS): $(FAULTS_OBJECTS) $(BUILDDIR)/programs/tests/support/support.o $(LIBRARY)
	$(call link_program,-lcriterion $(FAULTS_WRAPPED:%=-Xlinker --wrap=%))

.PHONY: check-faults
check: check-faults

check-faults: $(FAULTS)
	$(RUN_ENVIRONMENT) $< $(ARGS)
	$(RUN_ENVIRONMENT) OMP_TARGET_OFFLOAD=disabled $< --filter 'devices/*'
	$(RUN_ENVIRONMENT) OMP_TARGET_OFFLOAD=mandatory $< --filter 'devices/*'
