# Ferry's settings. Each also works on the command line: make OFFLOAD=none CC=gcc

# Where kernels can run besides the host:
#   auto     the NVIDIA or AMD GPUs in this machine, else none
#   nvidia, amd, or both
#   intel
#   cpu      LLVM's x86-64 offload device, which tests offload code without a GPU
#   none
OFFLOAD = auto

# GPU architectures. Empty means those in this machine, else the vendor's default (sm_80 sm_90; gfx90a gfx942).
# For Intel, empty means SPIR-V for any GPU, and `cpu` means its OpenCL driver for CPUs.
ARCHS =

# Empty means clang-19, or icx for Intel. With OFFLOAD = none, gcc will do.
CC =

# CUDA 12's ptxas and nvlink, and Intel's compiler. `make setup` puts here whichever OFFLOAD needs.
CUDA_PATH = .tools/cuda
INTEL_PATH = .tools/intel

# Whether hwloc places the threads of host calls: yes or no. With no, they run wherever the system puts them.
HWLOC = yes

# Builds in different folders coexist.
BUILDDIR = build

prefix = /usr/local
