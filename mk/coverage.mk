# The library's line coverage under the tests. It has a build of its own, for the x86-64 device, whose code counts too.

LEAST_COVERAGE := 95
COVERED_BY := check-suite check-numpy check-faults check-threads check-fuzz check-ferry-info
PROFILES := $(abspath $(BUILDDIR))/profiles

.PHONY: coverage coverage-report
coverage:
	+@$(MAKE) --no-print-directory coverage-report COVERAGE=yes OFFLOAD=cpu SANITIZE= CFLAGS=-O1 BUILDDIR=$(BUILDDIR)/coverage

ifdef COVERAGE
# Counters live in mapped files (%c), since test processes end without running their exit handlers.
COVERAGE_FLAGS := -fprofile-instr-generate=$(PROFILES)/%m%c.profraw -mllvm -runtime-counter-relocation
COVERAGE_FLAGS += -fcoverage-mapping -fprofile-update=atomic
ALL_CFLAGS += $(COVERAGE_FLAGS)
RECORDED += $(COVERAGE_FLAGS)
PROGRAM_LINKER = $(CC) -fprofile-instr-generate
# The device's image is a shared object, and needs a profiling runtime of its own.
PROFILE_RUNTIME := $(shell $(CC) -print-file-name=libclang_rt.profile-x86_64.a)
PRELINK_FLAGS += $(addprefix -Xoffload-linker ,-u__llvm_profile_runtime $(PROFILE_RUNTIME))

coverage-report:
	@rm -rf $(PROFILES)
	+@$(MAKE) --no-print-directory $(COVERED_BY)
	@LLVM_BIN=$(LLVM_BIN) tests/coverage/report $(LEAST_COVERAGE) $(PROFILES) $(BUILDDIR)/devices.o $(SUITE) $(FUZZER)
endif
