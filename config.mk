# Ferry's settings. Each also works on the command line: make OFFLOAD=none CC=gcc

# Where kernels can run besides the host:
#   auto     the GPU in this machine, else none
#   nvidia
#   cpu      LLVM's x86-64 offload device, which tests offload code without a GPU
#   none
OFFLOAD = auto

# GPU architectures. Empty means those in this machine, else the vendor's default (sm_80 sm_90).
ARCHS =

# Offloading needs Clang 19 or later. With OFFLOAD = none, gcc will do.
CC = clang-19

# CUDA 12's ptxas and nvlink. `make setup` puts them here.
CUDA_PATH = .tools/cuda

# Whether hwloc places the threads of host calls: yes or no. With no, they run wherever the system puts them.
HWLOC = yes

# Builds in different folders coexist.
BUILDDIR = build

prefix = /usr/local
