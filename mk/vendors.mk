# For each vendor: OFFLOAD_FLAGS compile and link target regions, and PRELINK_FLAGS finish the library's device link.
# Programs are linked and run in DEVICE_ENVIRONMENT. PROBLEM stops a build that would go wrong.

GPU_VENDORS := $(filter nvidia amd,$(OFFLOAD))
# $(call archs_of,VENDOR,PATTERN,IN THIS MACHINE,DEFAULT)
archs_of = $(if $(filter $1,$(OFFLOAD)),$(or $(filter $2,$(ARCHS)),$3,$4))
GPU_ARCHS := $(strip $(call archs_of,nvidia,sm_%,$(NVIDIA_ARCHS),sm_80 sm_90) $(call archs_of,amd,gfx%,$(AMD_ARCHS),gfx90a gfx942))

FLAGS_nvidia := --cuda-path=$(abspath $(CUDA_PATH))
# Device code calls no library, so it needs no ROCm.
FLAGS_amd := -Xopenmp-target=amdgcn-amd-amdhsa -nogpulib

ifeq ($(strip $(OFFLOAD)),cpu)
OFFLOAD_FLAGS := -fopenmp-targets=x86_64-pc-linux-gnu -DFERRY_OFFLOAD_CPU
# Sanitized device code finds its runtime in the program, when it is loaded.
DEVICE_LINK_FLAGS := $(if $(SANITIZE),-Xoffload-linker -z -Xoffload-linker undefs)
PRELINK_FLAGS := --offload-link $(addprefix -Xoffload-linker ,-L$(LLVM_LIB) -lomp -lm) $(DEVICE_LINK_FLAGS)
# This device otherwise gives each team one thread, and barriers go untested.
DEVICE_ENVIRONMENT := KMP_TEAMS_THREAD_LIMIT=64 OMP_NUM_THREADS=4 OMP_WAIT_POLICY=passive
else ifeq ($(strip $(OFFLOAD)),intel)
# `make setup` puts the runtime in a folder of its own; oneAPI has it beside the compiler's libraries.
INTEL_RUNTIME := $(abspath $(firstword $(wildcard $(INTEL_PATH)/runtime/lib) $(INTEL_PATH)/lib))
INTEL_LIBRARIES := $(INTEL_RUNTIME):$(abspath $(INTEL_PATH)/lib)
OPENMP_LIBS := -L$(INTEL_RUNTIME) -Wl,-rpath,$(INTEL_LIBRARIES) -lomptarget -liomp5
DEVICE_ENVIRONMENT := LD_LIBRARY_PATH=$(INTEL_LIBRARIES)$(if $(LD_LIBRARY_PATH),:$(LD_LIBRARY_PATH))
ifeq ($(ARCHS),cpu)
# Intel's CPU driver would take half a minute over the SPIR-V in every process, so the link does that once.
OFFLOAD_FLAGS := -fopenmp-targets=spir64_x86_64
DEVICE_LINK_FLAGS := -Xopenmp-target-backend --bo=-cl-fp32-correctly-rounded-divide-sqrt
DEVICE_ENVIRONMENT += LIBOMPTARGET_PLUGIN=opencl LIBOMPTARGET_DEVICETYPE=cpu OCL_ICD_VENDORS=$(abspath $(INTEL_PATH))/etc/OpenCL/vendors
# The vectorizer of version 2024.2 turns the NaN for an infinite periodic query into 0.
DEVICE_ENVIRONMENT += PATH="$$PATH":$(abspath $(INTEL_PATH))/bin CL_CONFIG_USE_VECTORIZER=false
else
OFFLOAD_FLAGS := -fopenmp-targets=spir64
DEVICE_LINK_FLAGS := -Xopenmp-target-backend -cl-fp32-correctly-rounded-divide-sqrt
endif
PRELINK_FLAGS := -O3 $(OPENMP) $(OFFLOAD_FLAGS) $(DEVICE_LINK_FLAGS) -fPIC -nostdlib
else ifeq ($(GPU_VENDORS),$(or $(strip $(OFFLOAD)),empty))
OFFLOAD_FLAGS := $(addprefix --offload-arch=,$(GPU_ARCHS)) -foffload-lto $(foreach vendor,$(GPU_VENDORS),$(FLAGS_$(vendor)))
OFFLOAD_FLAGS += -DFERRY_OFFLOAD_LLVM_GPU -fopenmp-assume-no-thread-state -fopenmp-assume-no-nested-parallelism
# Clang moves every local whose address is taken to a heap, and OpenMPOpt reasons it back. In LLVM 19 that reasoning
# can delete a live branch. So the library's locals stay on the stack, and OpenMPOpt waits for the link.
KERNEL_FLAGS := -fopenmp-cuda-mode -mllvm -openmp-opt-disable
# Linking for AMD below -O2 crashes Clang 19.
PRELINK_FLAGS := -O3 $(OPENMP) $(OFFLOAD_FLAGS) -L$(LLVM_LIB) -lomptarget.devicertl
PRELINK_FLAGS += -Xlinker --save-temps # for check-images
PRELINK_FLAGS += $(if $(filter nvidia,$(OFFLOAD)),-Xlinker --ptxas-arg=--minnctapersm=4)
else ifneq ($(strip $(OFFLOAD)),none)
PROBLEM := OFFLOAD is "$(OFFLOAD)"; config.mk lists what it can be
endif

STRAY_ARCHS := $(filter-out $(if $(filter intel,$(OFFLOAD)),cpu,$(GPU_ARCHS)),$(ARCHS))
ifneq ($(and $(filter nvidia amd intel,$(OFFLOAD)),$(STRAY_ARCHS)),)
PROBLEM := ARCHS holds $(STRAY_ARCHS), which is no architecture of OFFLOAD = $(OFFLOAD)
endif

ifneq ($(filter nvidia,$(OFFLOAD)),)
CUDA_MAJOR := $(shell $(CUDA_PATH)/bin/ptxas --version 2>/dev/null | sed -n 's/.*release \([0-9]*\).*/\1/p')
CUDA_REMEDY := Run `make setup OFFLOAD=nvidia`, or set CUDA_PATH to a CUDA 12 toolkit; it works under a CUDA 13 driver
ifeq ($(CUDA_MAJOR),)
PROBLEM := There is no $(CUDA_PATH)/bin/ptxas. $(CUDA_REMEDY)
else ifeq ($(shell test $(CUDA_MAJOR) -ge 13 -a "0$(LLVM_MAJOR)" -lt 22 && echo rejected),rejected)
PROBLEM := LLVM $(LLVM_MAJOR) rejects the GPU images of CUDA $(CUDA_MAJOR), and would run on the host. $(CUDA_REMEDY)
endif
endif
