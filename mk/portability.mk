# Checks of code that this machine cannot run by itself: GPU images, and AArch64.

.PHONY: check-images check-aarch64
check: $(if $(GPU_ARCHS),check-images)

check-images: $(BUILDDIR)/devices.o
	$(if $(GPU_ARCHS),,$(error check-images needs OFFLOAD = nvidia or amd))
	@LLVM_BIN=$(LLVM_BIN) tools/check-images $< $(GPU_ARCHS)

$(BUILDDIR)/digests: $(BUILDDIR)/programs/tests/cross/digests.o $(LIBRARY)
	$(call link_program)

AARCH64 := $(BUILDDIR)/aarch64

check-aarch64: $(BUILDDIR)/digests
	+$(MAKE) --no-print-directory CC=aarch64-linux-gnu-gcc OFFLOAD=none HWLOC=no BUILDDIR=$(AARCH64) $(AARCH64)/digests
	$(RUN_ENVIRONMENT) $< >$<.txt
	qemu-aarch64 -L /usr/aarch64-linux-gnu $(AARCH64)/digests >$(AARCH64)/digests.txt
	diff $<.txt $(AARCH64)/digests.txt
	@echo "AArch64 gives the same bits in all $$(wc -l <$<.txt) samples"
