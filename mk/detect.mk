# What OFFLOAD = auto means on this machine.

NVIDIA_ARCHS := $(sort $(addprefix sm_,$(subst .,,$(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | grep -x '[0-9.]*'))))

# The kernel's driver gives gfx90a as 90010, and a CPU as 0.
KFD_NODES ?= /sys/class/kfd/kfd/topology/nodes
AMD_ARCHS := $(sort $(shell cat $(KFD_NODES)/*/properties 2>/dev/null | \
    awk '$$1 == "gfx_target_version" && $$2 { printf "gfx%d%x%x\n", $$2 / 10000, int($$2 / 100) % 100, $$2 % 100 }'))

# Intel's GPUs are left out: most have no double precision.
ifeq ($(OFFLOAD),auto)
override OFFLOAD := $(or $(strip $(if $(NVIDIA_ARCHS),nvidia) $(if $(AMD_ARCHS),amd)),none)
OFFLOAD_NOTE := (auto: found $(or $(strip $(NVIDIA_ARCHS) $(AMD_ARCHS)),no GPU))
endif
