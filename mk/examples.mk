# Each examples/NAME.c is a program that checks its own result. Those in OFFLOAD_EXAMPLES have target regions of their own.

EXAMPLES := $(filter-out cufft%,$(basename $(notdir $(wildcard examples/*.c))))
OFFLOAD_EXAMPLES := $(basename $(notdir $(shell grep -l 'pragma omp target' examples/*.c /dev/null 2>/dev/null)))
example_programs = $(addprefix $(BUILDDIR)/examples/,$1)

$(BUILDDIR)/examples/%: $(BUILDDIR)/programs/examples/%.o $(LIBRARY)
	$(call link_program,$(EXAMPLE_LIBS))

$(patsubst %,$(BUILDDIR)/programs/examples/%.o,$(OFFLOAD_EXAMPLES)): PROGRAM_CFLAGS += $(OFFLOAD_FLAGS)
$(call example_programs,$(OFFLOAD_EXAMPLES)): private PROGRAM_LINKER = $(OFFLOAD_LINKER)
$(call example_programs,$(filter fftw%,$(EXAMPLES))): EXAMPLE_LIBS := -lfftw3

.PHONY: examples check-examples demo
check: check-examples
examples: $(call example_programs,$(EXAMPLES))

check-examples: $(call example_programs,$(EXAMPLES))
	@set -e; for example in $^; do echo "$$example"; $(RUN_ENVIRONMENT) $$example; done

demo: $(call example_programs,demo)
	@$(RUN_ENVIRONMENT) $< $(or $(ARGS),20000000)
