# tests/faults/: Criterion suites whose allocations the linker diverts, and a plain program for ThreadSanitizer.

fault_objects = $(patsubst %,$(BUILDDIR)/programs/tests/faults/%.o,$1)
WRAPPED := malloc calloc posix_memalign free $(addprefix hwloc_,bitmap_alloc bitmap_free topology_load set_cpubind)
WRAPPED += $(addprefix ferry_offload_,alloc alloc_pinned free free_pinned) omp_target_memcpy

$(call fault_objects,%): PROGRAM_CFLAGS += -O1

$(BUILDDIR)/ferry-faults: $(call fault_objects,operations inject memory scratch callers devices) \
                          $(BUILDDIR)/programs/tests/support/support.o $(LIBRARY)
	$(call link_program,-lcriterion $(WRAPPED:%=-Xlinker --wrap=%))

$(BUILDDIR)/ferry-threads: $(call fault_objects,operations threads) $(LIBRARY)
	$(call link_program)

.PHONY: check-faults check-threads
check: check-faults check-threads

# glibc counts the freed blocks in a thread's cache as in use, so a cache that fills slowly would look like a leak.
check-faults: $(BUILDDIR)/ferry-faults
	$(RUN_ENVIRONMENT) GLIBC_TUNABLES=glibc.malloc.tcache_count=0 $< $(ARGS)
	$(RUN_ENVIRONMENT) OMP_TARGET_OFFLOAD=disabled $< --filter 'devices/*'
	$(RUN_ENVIRONMENT) OMP_TARGET_OFFLOAD=mandatory $< --filter 'devices/*'

check-threads: $(BUILDDIR)/ferry-threads
	@set -e; for callers in pthreads openmp sharing; do $(RUN_ENVIRONMENT) $< $$callers; done
