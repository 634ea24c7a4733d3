# install, uninstall and dist, with GNU's usual variables.

bindir ?= $(prefix)/bin
libdir ?= $(prefix)/lib
includedir ?= $(prefix)/include

PC_FILES := ferry.pc ferry-shared.pc
CMAKE_FILES := ferry-config.cmake ferry-config-version.cmake
USER_OFFLOAD_FLAGS := $(OPENMP) $(filter-out -D% -fopenmp-assume-%,$(OFFLOAD_FLAGS)) $(DEVICE_LINK_FLAGS)
TEMPLATE_VARIABLES := prefix libdir includedir VERSION SONAME SUMMARY CC USER_OFFLOAD_FLAGS FERRY_LIBS OPENMP_LIBS

# $(call install_templates,FOLDER,NAMES)
install_templates = for name in $2; do \
    sed $(foreach name,$(TEMPLATE_VARIABLES),-e 's|@$(name)@|$(strip $($(name)))|g') packaging/$$name.in | \
    install -D -m 644 /dev/stdin '$1'/$$name || exit; done

.PHONY: install uninstall dist
install: all
	$(if $(filter-out /%,$(prefix) $(libdir) $(includedir)),$(error prefix, libdir and includedir must be absolute, with no spaces))
	install -D -t '$(DESTDIR)$(bindir)' $(FERRY_INFO)
	install -D -m 644 -t '$(DESTDIR)$(includedir)' include/ferry.h
	install -D -m 644 -t '$(DESTDIR)$(includedir)/ferry' include/ferry/*
	install -D -m 644 -t '$(DESTDIR)$(libdir)' $(LIBRARY) $(SHARED_LIBRARY)
	ln -sf $(notdir $(SHARED_LIBRARY)) '$(DESTDIR)$(libdir)/$(SONAME)'
	ln -sf $(SONAME) '$(DESTDIR)$(libdir)/libferry.so'
	@$(call install_templates,$(DESTDIR)$(libdir)/pkgconfig,$(PC_FILES))
	@$(call install_templates,$(DESTDIR)$(libdir)/cmake/ferry,$(CMAKE_FILES))

uninstall:
	rm -f '$(DESTDIR)$(bindir)/$(notdir $(FERRY_INFO))'
	rm -f $(patsubst include/%,'$(DESTDIR)$(includedir)/%',$(wildcard include/ferry.h include/ferry/*))
	rm -f $(patsubst %,'$(DESTDIR)$(libdir)/%',libferry.a libferry.so $(SONAME) $(notdir $(SHARED_LIBRARY)) \
	    $(addprefix pkgconfig/,$(PC_FILES)) $(addprefix cmake/ferry/,$(CMAKE_FILES)))
	for folder in '$(DESTDIR)$(includedir)/ferry' '$(DESTDIR)$(libdir)/cmake/ferry'; do \
	    [ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder"; done

# From the files and not from git, so that a tarball can make one too.
DISTRIBUTED := $(wildcard Makefile config.mk LICENSE README.md CHANGELOG.md pyproject.toml .ci .clang-format .clang-tidy .gitignore \
    docs examples include mk packaging perf src tests tools)

dist:
	tar -czf ferry-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --exclude=__pycache__ \
	    --transform 's,^,ferry-$(VERSION)/,S' $(DISTRIBUTED)
