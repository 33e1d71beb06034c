PROBE_SOURCES := $(wildcard probe/*.c)
SHARED_OBJECTS := $(patsubst %.c,$(OUT)-objects/%.o,$(COMMON_SOURCES) $(LAUNCH_PRELOAD_SOURCES))
# The library is preloaded, so its thread-local storage can be of the fast, static kind.
PRELOAD_FLAGS := -fPIC -fvisibility=hidden -ftls-model=initial-exec -include probe/old_glibc.h
# With symbols, a user's breakpoint on a function named `run` or `start` would stop in the probe too.
STRIP_FLAG := $(if $(findstring -fsanitize,$(CFLAGS)),,-s)

all: $(OUT)/liblaggard.so

$(OUT)-objects/%.o: %.c $(HEADERS) probe/rules.mk
	mkdir -p $(@D)
	$(CC) $(CFLAGS) $(PRELOAD_FLAGS) -c $< -o $@

# Compiled as one unit, so that handlers can be inlined into wrappers. Vector moves would stall on
# fields that were just stored one by one.
$(OUT)-objects/probe.o: $(PROBE_SOURCES) $(wildcard probe/*.h probe/*.def common/*.h) probe/rules.mk
	mkdir -p $(@D)
	printf '#include "%s"\n' $(PROBE_SOURCES) | \
		$(CC) $(CFLAGS) $(PRELOAD_FLAGS) -fno-tree-vectorize -x c -c - -o $@

# Only weak symbols may be left undefined, as it is also loaded into processes that have no MPI.
# Before glibc 2.34, dlsym and the thread functions had libraries of their own. The result is renamed
# into place: overwriting a library crashes the processes that have it loaded.
$(OUT)/liblaggard.so: $(OUT)-objects/probe.o $(SHARED_OBJECTS) | $(OUT)
	$(CC) $(CFLAGS) -shared $(STRIP_FLAG) $^ -Wl,-z,defs,--hash-style=gnu \
		-Wl,--no-as-needed -l:libdl.so.2 -l:libpthread.so.0 -o $@.new
	mv $@.new $@
