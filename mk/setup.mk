include mk/detect.mk

LATER_GOALS := $(filter-out setup,$(MAKECMDGOALS))

.PHONY: setup $(LATER_GOALS)
setup:
	tools/setup $(if $(filter nvidia,$(OFFLOAD)),--cuda $(CUDA_PATH)) $(if $(filter intel,$(OFFLOAD)),--intel $(INTEL_PATH)) \
	    $(if $(filter check-aarch64,$(LATER_GOALS)),--aarch64)
	$(if $(LATER_GOALS),+$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc)) $(LATER_GOALS))

$(LATER_GOALS): setup
	@:
