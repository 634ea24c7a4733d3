include mk/detect.mk

LATER_GOALS := $(filter-out setup,$(MAKECMDGOALS))

.PHONY: setup $(LATER_GOALS)
setup:
	tools/setup $(if $(filter nvidia,$(OFFLOAD)),--cuda $(CUDA_PATH))
	$(if $(LATER_GOALS),+$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc)) $(LATER_GOALS))

$(LATER_GOALS): setup
	@:
