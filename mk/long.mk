# Tests that take minutes and up to 12 GB of memory, and so run one at a time. ARGS="--filter large*/*" picks tests.

LONG_SUITE := $(BUILDDIR)/ferry-long-tests
LONG_OBJECTS := $(patsubst %.c,$(BUILDDIR)/programs/%.o,$(wildcard tests/long/*.c tests/support/*.c))

$(LONG_SUITE): $(LONG_OBJECTS) $(LIBRARY)
	$(call link_program,-lcriterion)

.PHONY: check-long
check-long: $(LONG_SUITE)
	$(RUN_ENVIRONMENT) $< --jobs 1 --verbose $(ARGS)
