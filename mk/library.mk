# libferry.a. Files in src/loops/ are compiled for every target: each instruction set, and the devices.

LIBRARY := $(BUILDDIR)/libferry.a
LIBRARY_CFLAGS = $(ALL_CFLAGS) -fPIC -Isrc -DFERRY_LIBRARY
target_cflags = -DFERRY_TARGET=$1 $(if $(filter offload,$1),-Isrc/offload '-DFERRY_OFFLOAD_TEXT="$(SUMMARY)"',-Isrc/host/isa)

COMMON_SOURCES := $(wildcard src/*.c src/host/*.c) $(HWLOC_SOURCES) $(if $(filter none,$(OFFLOAD)),src/offload/absent.c)
ISA_SOURCES := $(wildcard src/loops/*.c src/host/isa/*.c)
OFFLOAD_SOURCES := $(filter-out %/absent.c,$(wildcard src/loops/*.c src/offload/*.c))

objects = $(patsubst src/%.c,$(BUILDDIR)/$1/%.o,$2)
OFFLOAD_OBJECTS := $(call objects,offload,$(OFFLOAD_SOURCES))
HOST_OBJECTS := $(call objects,common,$(COMMON_SOURCES)) $(foreach isa,$(ISAS),$(call objects,$(isa),$(ISA_SOURCES)))
LIBRARY_OBJECTS := $(if $(filter-out none,$(OFFLOAD)),$(BUILDDIR)/devices.o) $(HOST_OBJECTS)

define compile_rule
$(BUILDDIR)/$1/%.o: src/%.c $(FLAGS_FILE)
	$$(call SAY,cc) $$(CC) $$(LIBRARY_CFLAGS) $2 -MMD -MP -c $$< -o $$@
endef
$(eval $(call compile_rule,common,))
$(eval $(call compile_rule,offload,$(call target_cflags,offload) $(OFFLOAD_FLAGS) $(KERNEL_FLAGS)))
$(foreach isa,$(ISAS),$(eval $(call compile_rule,$(isa),$(call target_cflags,$(isa)) $(ISA_FLAGS_$(isa)))))

# The device link leaves its temporaries where it runs.
ABSOLUTE_CC = $(foreach word,$(CC),$(if $(findstring /,$(wildcard $(word))),$(abspath $(word)),$(word)))

# Finishing the device link here lets any compiler link the archive. Retyping the section keeps Clang from trying again.
$(BUILDDIR)/devices.o: $(OFFLOAD_OBJECTS)
	@! nm $^ | grep -o '\.offloading\.entry\..*' | sort | uniq -d | sed 's/^/two kernels have one name: /' | grep .
	$(call SAY,link) cd $(@D) && $(DEVICE_ENVIRONMENT) $(ABSOLUTE_CC) -r $(abspath $^) $(PRELINK_FLAGS) -o $(@F)
	@$(if $(IS_CLANG),$(LLVM_BIN)llvm-objcopy --set-section-type=.llvm.offloading.relocatable=1 $@)

$(LIBRARY): $(LIBRARY_OBJECTS)
	$(call SAY,ar) rm -f $@ && $(AR) qcs $@ $^

-include $(HOST_OBJECTS:.o=.d) $(OFFLOAD_OBJECTS:.o=.d)
