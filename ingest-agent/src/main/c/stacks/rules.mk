STACKS_SOURCES := $(wildcard stacks/*.c) $(COMMON_SOURCES)
HAS_ELFUTILS := $(shell $(CC) -E -include elfutils/libdwfl.h -x c /dev/null >/dev/null 2>&1 && echo yes)

# Everything else works without it, and reports and `laggard doctor` say that it is missing.
all: $(if $(HAS_ELFUTILS),$(OUT)/laggard-stacks)

# Only the demangler is needed of libstdc++, so its headers need not be installed.
$(OUT)/laggard-stacks: $(STACKS_SOURCES) $(HEADERS) stacks/rules.mk | $(OUT)
	$(CC) $(CFLAGS) -ffunction-sections -Wl,--gc-sections $(LDFLAGS) -o "$@.new" $(STACKS_SOURCES) \
		-ldw -lelf -l:libstdc++.so.6
	mv "$@.new" "$@"
