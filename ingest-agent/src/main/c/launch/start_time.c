#include "launch/start_time.h"

#include "common/process.h"

static uint64_t started_ns;

void note_program_start(void) { started_ns = monotonic_ns(); }

uint64_t program_started_ns(void) { return started_ns ? started_ns : monotonic_ns(); }
