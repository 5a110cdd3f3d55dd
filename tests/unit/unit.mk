# Links a unit test with the modules under test. The counter's seam is the tests' own.
HOSTCFLAGS ?= -O0 -g -fsanitize=address,undefined -fno-sanitize-recover=all
include tools/build/support.mk

UNDER_TEST := $(call host_objects,$(filter-out %/main.c %/perf_seam.c $(IDENTITY) $(FALLBACK),\
    $(COMMON) $(MARKER) $(COMMANDS) $(wildcard tools/harness/*/*.c)))

# From an archive, a test takes only the modules that it uses, and so needs no lab.
ARCHIVE := $(HOST_DIR)/modules.a
$(ARCHIVE): $(UNDER_TEST)
	@ar rcs $@.$$$$ $^ && mv -f $@.$$$$ $@

.PHONY: objects
objects: $(ARCHIVE)
	@:

# A test is in the folder of the source that it tests. Programs that several folders use are here.
vpath %.c $(filter-out tests/fixtures/ tests/bench/,$(wildcard tests/*/))
bin/.build/unit/%: %.c tests/unit/scripted_seam.c $(wildcard tests/unit/*.h) $(ARCHIVE)
	@mkdir -p $(@D)
	@$(HOSTCC) $(TOOL_FLAGS) $(HOSTCFLAGS) $(filter-out %.h,$^) -pthread -ldl $(LIBRARIES) $(PUBLISH)
