LAUNCH_SHARED_SOURCES := launch/environment.c launch/mark.c
LAUNCH_PRELOAD_SOURCES := $(LAUNCH_SHARED_SOURCES) launch/program_start.c launch/launcher.c \
	launch/hop.c launch/relay.c launch/remote_command.c launch/task.c launch/unanswered.c \
	launch/start_time.c launch/srun_export.c launch/container.c

all: $(OUT)/laggard-run

$(OUT)/laggard-run: launch/run.c $(LAUNCH_SHARED_SOURCES) $(COMMON_SOURCES) $(HEADERS) | $(OUT)
	$(CC) $(CFLAGS) -I. $(LDFLAGS) -o "$@" $(filter %.c,$^)
