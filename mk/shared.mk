# libferry.so, which exports what ferry.h declares and nothing else.

ABI_VERSION := $(basename $(VERSION))
SONAME := libferry.so.$(ABI_VERSION)
SHARED_LIBRARY := $(BUILDDIR)/libferry.so.$(VERSION)
PUBLIC_FUNCTIONS := $(BUILDDIR)/public-functions

$(PUBLIC_FUNCTIONS): include/ferry.h
	@mkdir -p $(@D)
	@sed -n '/^static/d; s/^[a-z][^(]*[ *]\(ferry_[a-z0-9_]*\)(.*/\1/p' $< | LC_ALL=C sort >$@

$(BUILDDIR)/exports.map: $(PUBLIC_FUNCTIONS)
	@{ echo '{ global:'; sed 's/$$/;/' $<; echo 'local: *; };'; } >$@

# A sanitizer's runtime comes with the program.
ALL_DEFINED := $(if $(SANITIZE),,-Wl,--no-undefined)

$(SHARED_LIBRARY): $(LIBRARY_OBJECTS) $(BUILDDIR)/exports.map
	$(call SAY,link) $(PROGRAM_LINKER) -shared $(LDFLAGS) $(ALL_DEFINED) -Wl,-soname,$(SONAME) \
	    -Wl,--version-script,$(BUILDDIR)/exports.map,--no-undefined-version $(LIBRARY_OBJECTS) $(FERRY_LIBS) -o $@
