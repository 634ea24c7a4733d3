# ferry-info, which says how the library was built and where it would run.

FERRY_INFO := $(BUILDDIR)/ferry-info

$(BUILDDIR)/programs/tools/ferry-info.o: PROGRAM_CFLAGS += '-DBUILD_TEXT="CC = $(CC), $(SUMMARY), HWLOC = $(HWLOC)"'

$(FERRY_INFO): $(BUILDDIR)/programs/tools/ferry-info.o $(LIBRARY)
	$(call link_program)

.PHONY: check-ferry-info
all: $(FERRY_INFO)
check: check-ferry-info

check-ferry-info: $(FERRY_INFO)
	@tests/placement-info.sh $< $(HWLOC)
