# Ferry as other programs see it: installed, and then linked by examples/consumers/.

# $(call consume,FOLDER,GOAL) installs under FOLDER, and makes the goal in a copy of the consumers there.
install_under = prefix=$1 bindir=$1/bin libdir=$1/lib includedir=$1/include DESTDIR=
consume = $(MAKE) -s install $(call install_under,$1/prefix) && cp examples/consumers/* $1 && \
    PKG_CONFIG_PATH=$1/prefix/lib/pkgconfig $(RUN_ENVIRONMENT) MAKEFLAGS= make -s -C $1 $2

.PHONY: consumers installcheck check-staging distcheck
# These compilers cannot link another's sanitizers.
check: $(if $(SANITIZE),,installcheck)

# Builds them in $(BUILDDIR)/consumers/ and runs none, for another machine.
consumers: all
	@rm -rf $(BUILDDIR)/consumers
	+@$(call consume,$(abspath $(BUILDDIR))/consumers,all)

installcheck: all check-staging
	+@work=$$(mktemp -d) && trap 'rm -rf $$work' EXIT && $(call consume,$$work,check)

check-staging: all
	+@MAKE='$(MAKE)' tests/install/staging $(PUBLIC_FUNCTIONS)

# The tarball holds all that it needs.
distcheck: dist
	+@work=$$(mktemp -d) && trap 'rm -rf $$work' EXIT && tar -xzf ferry-$(VERSION).tar.gz -C $$work && \
	    $(MAKE) -C $$work/ferry-$(VERSION) installcheck BUILDDIR=build OFFLOAD='$(OFFLOAD)' CC='$(CC)' \
	        CUDA_PATH=$(abspath $(CUDA_PATH)) INTEL_PATH=$(abspath $(INTEL_PATH))
