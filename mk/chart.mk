# Draws what `make compare` last measured. ARGS="OUT.svg FILE.csv..." names other files.

.PHONY: chart
chart:
	$(PYTHON) perf/peers/chart.py $(or $(ARGS),$(BUILDDIR)/perf.svg $(BUILDDIR)/perf.csv)
