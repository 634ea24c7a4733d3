# Programs that use an installed Ferry. Copy this folder anywhere, and run
#     PKG_CONFIG_PATH=PREFIX/lib/pkgconfig make check

FERRY := $(shell pkg-config --cflags --libs ferry)
ferry_variable = $(shell pkg-config --variable=$1 ferry)
WARNINGS := -Wall -Wextra -pedantic $(if $(WERROR),-Werror)

# Three ranks on this machine alone.
MPIRUN := mpirun -n 3 --oversubscribe --bind-to none --allow-run-as-root --mca pml ob1 --mca btl self,vader \
    --mca oob_tcp_if_include lo

SERIAL := plain plain_shared containers target_regions sections

.PHONY: all check cmake
all: $(SERIAL) ranks cmake

check: all
	@set -e; for program in $(SERIAL); do ./$$program; done
	ctest --test-dir build --output-on-failure --no-tests=error
	$(MPIRUN) ./ranks

plain: plain.c
	gcc -std=c99 $(WARNINGS) $< $(FERRY) -o $@

plain_shared: plain.c
	gcc -std=c99 $(WARNINGS) $< $(shell pkg-config --cflags --libs ferry-shared) -o $@

containers: containers.cpp
	g++ -std=c++11 $(WARNINGS) $< $(FERRY) -o $@

target_regions: target_regions.c
	$(call ferry_variable,offload_compiler) -O2 $(call ferry_variable,offload_flags) $< $(FERRY) -o $@

sections: sections.f90
	gfortran -O2 -fopenmp $(call ferry_variable,fortran_sources) $< $(FERRY) -o $@

ranks: ranks.c
	mpicc $(WARNINGS) $< $(FERRY) -o $@

cmake:
	cmake -S . -B build -Dferry_DIR=$(call ferry_variable,libdir)/cmake/ferry --log-level=WARNING
	+cmake --build build
