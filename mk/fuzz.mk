# The argument fuzzer. `make check` runs it on fixed seeds, and `make fuzz` under libFuzzer for FUZZ_SECONDS.

FUZZ_SECONDS ?= 600
FUZZ_CASES := 5000

FUZZER := $(BUILDDIR)/ferry-fuzz
GUIDED_FUZZER := $(BUILDDIR)/ferry-fuzz-guided
FUZZ_OBJECTS := $(call test_objects,tests/fuzz/*.c)
FUZZ_SUPPORT := $(call test_objects,tests/support/*.c)
TALLIED_CALLS := $(BUILDDIR)/tallied-calls.h

$(TALLIED_CALLS): $(PUBLIC_FUNCTIONS)
	@{ printf '#include <ferry.h>\n#include "tally.h"\n'; \
	    awk '{ printf "#define %s(...) (note_call(%d), %s(__VA_ARGS__))\n", $$1, NR, $$1 }' $<; } >$@

$(FUZZ_OBJECTS): $(TALLIED_CALLS)
$(FUZZ_OBJECTS): PROGRAM_CFLAGS += -O1 -Itests/fuzz -include $(TALLIED_CALLS)

$(FUZZER): $(FUZZ_OBJECTS) $(FUZZ_SUPPORT) $(LIBRARY)
	$(call link_program,-lcriterion)

$(GUIDED_FUZZER): $(filter-out %/seeded.o,$(FUZZ_OBJECTS)) $(FUZZ_SUPPORT) $(LIBRARY)
	$(call link_program,-fsanitize=fuzzer -lcriterion)

.PHONY: check-fuzz fuzz fuzz-guided
check: check-fuzz
tests: $(FUZZER)

# Each instruction set gets seeds of its own.
check-fuzz: $(FUZZER)
	@seed=0; $(call for_each_isa,$< $$seed $(FUZZ_CASES) $(PUBLIC_FUNCTIONS); seed=$$((seed + $(FUZZ_CASES))))

fuzz:
	+@$(MAKE) --no-print-directory fuzz-guided OFFLOAD=cpu SANITIZE=address,undefined,fuzzer-no-link CFLAGS=-O1 \
	    BUILDDIR=$(BUILDDIR)/fuzz

# ARGS are libFuzzer's: the name of a file that it has left runs that case again.
fuzz-guided: $(GUIDED_FUZZER)
	@mkdir -p $(BUILDDIR)/corpus
	$(RUN_ENVIRONMENT) $< -max_total_time=$(FUZZ_SECONDS) -max_len=1024 -len_control=0 -rss_limit_mb=4096 \
	    -artifact_prefix=$(BUILDDIR)/ $(or $(ARGS),$(BUILDDIR)/corpus)
