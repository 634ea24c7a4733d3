# What the HWLOC setting adds to the library and to the programs that link it.

ifeq ($(HWLOC),yes)
HWLOC_SOURCES := src/host/hwloc/binding.c src/host/hwloc/planner.c
FERRY_LIBS += -lhwloc
else ifeq ($(HWLOC),no)
HWLOC_SOURCES := src/host/hwloc/absent.c
$(BUILDDIR)/programs/tests/%.o: PROGRAM_CFLAGS += -DWITHOUT_HWLOC
else
PROBLEM := HWLOC is "$(HWLOC)", but must be yes or no
endif

RECORDED += HWLOC=$(HWLOC)
