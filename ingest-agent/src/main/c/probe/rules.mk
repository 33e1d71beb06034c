PROBE_OBJECTS := $(patsubst %.c,$(OUT)-objects/%.o, \
	$(wildcard probe/*.c) $(COMMON_SOURCES) $(LAUNCH_PRELOAD_SOURCES))

all: $(OUT)/liblaggard.so

# The library is preloaded, so its thread-local storage can be of the fast, static kind.
$(OUT)-objects/%.o: %.c probe/rules.mk
	mkdir -p $(@D)
	$(CC) $(CFLAGS) -fPIC -fvisibility=hidden -ftls-model=initial-exec -include probe/old_glibc.h \
		-MMD -MP -c $< -o $@

# Nothing may be left undefined, as it is also loaded into processes that have no MPI. Before glibc
# 2.34, dlsym and the thread functions had libraries of their own. The result is renamed into
# place: overwriting a library crashes the processes that have it loaded.
$(OUT)/liblaggard.so: $(PROBE_OBJECTS) | $(OUT)
	$(CC) $(CFLAGS) -shared $^ -Wl,-z,defs -Wl,--no-as-needed -l:libdl.so.2 -l:libpthread.so.0 -o $@.new
	mv $@.new $@

-include $(PROBE_OBJECTS:.o=.d)
