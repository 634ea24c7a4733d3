# The cuFFT example joins the others in an NVIDIA build, if CUFFT_PATH is a CUDA toolkit with cuFFT. Any version will do.

CUFFT_PATH ?= /usr/local/cuda
CUFFT_EXAMPLE := $(call example_programs,cufft_normalize)

$(BUILDDIR)/programs/examples/cufft_normalize.o: PROGRAM_CFLAGS += -isystem $(CUFFT_PATH)/include
$(CUFFT_EXAMPLE): EXAMPLE_LIBS := -L$(CUFFT_PATH)/lib64 -Wl,-rpath,$(CUFFT_PATH)/lib64 -lcufft -lcudart

ifneq ($(and $(filter nvidia,$(OFFLOAD)),$(wildcard $(CUFFT_PATH)/include/cufft.h)),)
examples check-examples: $(CUFFT_EXAMPLE)
endif
