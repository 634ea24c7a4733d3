# Settings are in config.mk. `make help` lists the targets.

include config.mk

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules

# `make setup check`: the toolchain is looked at when the makefiles are read, so the other goals wait for a new make.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
include mk/setup.mk
else
include mk/toolchain.mk
include mk/hwloc.mk
include mk/library.mk
include mk/shared.mk
include mk/programs.mk
include mk/ferry-info.mk
include mk/faults.mk
include mk/fuzz.mk
include mk/coverage.mk
include mk/install.mk
include mk/consumers.mk
include mk/portability.mk
include mk/lint.mk

.PHONY: all clean help
all: $(LIBRARY) $(SHARED_LIBRARY)

clean:
	rm -rf $(BUILDDIR)

help:
	@echo 'make [setup] [SETTING=value ...] [target]'
	@echo '  setup          install what the other targets need (Debian)'
	@echo '  all            the libraries and ferry-info (the default)'
	@echo '  demo           run a large interpolation, on the GPU if there is one'
	@echo '  check          run the tests and the examples'
	@echo '  check-long     every f32 pattern, and arrays past 2^31 elements: minutes, and 12 GB of memory'
	@echo '  check-docs     the part of check that builds and runs the programs in the manual'
	@echo '  check-fuzz     the part of check that calls every function with random arguments'
	@echo '  fuzz           the same cases under libFuzzer and the sanitizers, for FUZZ_SECONDS (600)'
	@echo '  coverage       the lines of the library that the tests never run; fails below 95%'
	@echo '  perf           run the benchmarks; ARGS="--help" lists their filters'
	@echo '  compare        run them beside NumPy, GSL, CuPy, PyTorch and JAX'
	@echo '  perf-fortran   time kernels through the Fortran module, beside plain Fortran'
	@echo '  chart          draw what compare measured; ARGS="OUT.svg FILE.csv..." names other files'
	@echo '  install        under prefix; uninstall undoes it'
	@echo '  installcheck   build and run C, C++, CMake, Fortran and MPI programs against a trial installation'
	@echo '  info           show the flags'
	@echo 'and: dist distcheck programs consumers check-images check-aarch64 lint format clean'
endif
