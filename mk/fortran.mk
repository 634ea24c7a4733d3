# The Fortran module, its tests and its benchmark.

FC := gfortran
FORTRAN := $(BUILDDIR)/fortran
FORTRAN_OBJECTS := $(FORTRAN)/ferry.o $(FORTRAN)/fortran.o
ALL_FFLAGS := -O2 -std=f2018 -fopenmp -Wall -Wno-c-binding-type $(if $(WERROR),-Werror) -J$(FORTRAN)

.PHONY: check-fortran perf-fortran check-perf-fortran
# gfortran cannot link another compiler's sanitizers.
check: $(if $(SANITIZE),,check-fortran check-perf-fortran)

$(FORTRAN)/ferry.o: include/ferry/ferry.f90
	$(call SAY,fc) $(FC) $(ALL_FFLAGS) -c $< -o $@

$(FORTRAN)/fortran.o: include/ferry/fortran.c include/ferry.h
	$(call SAY,cc) $(FC) -O2 -std=c99 -pedantic-errors -Wall -Wextra $(if $(WERROR),-Werror) -c $< -o $@

$(FORTRAN)/calls: tests/fortran/calls.f90 $(FORTRAN_OBJECTS) $(LIBRARY)
	$(call SAY,link) $(FC) $(ALL_FFLAGS) $(LDFLAGS) $^ $(FERRY_LIBS) -o $@

check-fortran: $(FORTRAN)/calls $(PUBLIC_FUNCTIONS)
	@FC=$(FC) tests/fortran/covers-header $(PUBLIC_FUNCTIONS) $(FORTRAN)
	@$(RUN_ENVIRONMENT) $<

# The plain loops get the optimiser's best, but must round as Ferry does.
$(FORTRAN)/perf: perf/fortran.f90 $(FORTRAN_OBJECTS) $(LIBRARY)
	$(call SAY,link) $(FC) $(ALL_FFLAGS) -O3 -ffp-contract=off $(LDFLAGS) $^ $(FERRY_LIBS) -o $@

perf-fortran: $(FORTRAN)/perf
	@$(RUN_ENVIRONMENT) $< $(ARGS)

check-perf-fortran: $(FORTRAN)/perf
	@$(RUN_ENVIRONMENT) $< 20000 0 >/dev/null
