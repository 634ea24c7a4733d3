# `make lint` checks and `make format` rewrites. clang-tidy sees headers and .inc files through the files that include them.

CLANG_FORMAT ?= clang-format-19
CLANG_TIDY ?= clang-tidy-19

sources_named = $(sort $(shell find $(wildcard include src tests perf examples tools) -name '$1'))
C_FILES := $(call sources_named,*.c)
INCLUDED_FILES := $(call sources_named,*.h) $(call sources_named,*.inc)
FORMATTED_FILES := $(C_FILES) $(INCLUDED_FILES) $(call sources_named,*.cpp)
PYTHON_FILES := $(call sources_named,*.py)
TYPED_FILES := $(filter-out tests/%,$(PYTHON_FILES))
SHELL_FILES = $(shell grep -rlE '^$(HASH)!/.*sh$$' $(wildcard .ci tools tests perf examples))

# Each file is seen as it is compiled: src/loops/ once for the host and once for the devices.
tidy_stamps = $(patsubst %,$(BUILDDIR)/tidy/$1/%.ok,$2)
TIDY_STAMPS := $(call tidy_stamps,baseline,$(ISA_SOURCES)) $(call tidy_stamps,offload,$(OFFLOAD_SOURCES)) \
    $(call tidy_stamps,common,$(filter-out $(ISA_SOURCES) $(OFFLOAD_SOURCES),$(filter src/%,$(C_FILES)))) \
    $(call tidy_stamps,programs,$(filter-out src/% examples/cufft%,$(C_FILES)))

define tidy_rule
$(call tidy_stamps,$1,%): % $(INCLUDED_FILES) .clang-tidy
	$$(call SAY,lint) $$(CLANG_TIDY) --quiet $$< -- $2 -fno-caret-diagnostics
	@touch $$@
endef
$(eval $(call tidy_rule,common,$$(LIBRARY_CFLAGS)))
$(foreach target,baseline offload,$(eval $(call tidy_rule,$(target),$$(LIBRARY_CFLAGS) $(call target_cflags,$(target)))))
$(eval $(call tidy_rule,programs,$$(ALL_CFLAGS) -Itests/support '-DBUILD_TEXT=""' $$(FOREIGN_HEADERS)))
FOREIGN_HEADERS = $(addprefix -isystem ,$(shell mpicc --showme:incdirs)) -idirafter $(shell gfortran -print-file-name=include)

.PHONY: lint lint-format lint-c lint-scripts format
lint: lint-format lint-scripts lint-c

lint-format:
	@$(CLANG_FORMAT) --dry-run --Werror $(FORMATTED_FILES)

lint-c: $(TIDY_STAMPS)

lint-scripts:
	shellcheck $(SHELL_FILES)
	$(PYTHON) -m ruff format --quiet --diff .
	$(PYTHON) -m ruff check --quiet .
	$(if $(TYPED_FILES),$(PYTHON) -m mypy $(TYPED_FILES))

format:
	@$(CLANG_FORMAT) -i $(FORMATTED_FILES)
	$(PYTHON) -m ruff check --quiet --select I --fix .
	$(PYTHON) -m ruff format --quiet .
