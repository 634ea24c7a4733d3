# What OFFLOAD = auto means on this machine.

NVIDIA_ARCHS := $(sort $(addprefix sm_,$(subst .,,$(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | grep -x '[0-9.]*'))))

ifeq ($(OFFLOAD),auto)
override OFFLOAD := $(if $(NVIDIA_ARCHS),nvidia,none)
OFFLOAD_NOTE := $(if $(NVIDIA_ARCHS),(auto: found $(NVIDIA_ARCHS)),(auto: found no GPU))
endif
