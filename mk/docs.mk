# The programs in the manual, built against a trial installation. tests/docs/run has the rules for a block.

DOCS_PREFIX := $(abspath $(BUILDDIR))/docs-prefix

.PHONY: check-docs
# The manual's compilers cannot link another's sanitizers.
check: $(if $(SANITIZE),,check-docs)

check-docs: export PKG_CONFIG_PATH := $(DOCS_PREFIX)/lib/pkgconfig
check-docs: all
	@rm -rf $(DOCS_PREFIX)
	+@$(MAKE) -s install $(call install_under,$(DOCS_PREFIX)) >/dev/null
	@tests/docs/refusals
	@$(RUN_ENVIRONMENT) tests/docs/run README.md docs/*.md
