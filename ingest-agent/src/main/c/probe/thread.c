#include "probe/thread.h"

#include <stdlib.h>

#include "probe/recorder.h"

#define NEVER_REFRESHED (UINT64_C(1) << 63)

_Thread_local struct thread self = {.refreshed_ns = NEVER_REFRESHED};

static pthread_key_t exit_key;
static bool has_exit_key;
static bool row_taken[THREAD_ROWS];

static bool owns_row(void) { return recorder.threaded && self.row != &self.unlisted_row; }

static void end_thread(void *unused) {
  (void)unused;
  free(self.scratch);
  if (self.row && owns_row() && OBSERVE(recorder.recording)) {
    PUBLISH(self.row->polling_since_ns, 0);
    PUBLISH(row_taken[self.row - recorder.file->threads], false);
  }
  self = (struct thread){.refreshed_ns = NEVER_REFRESHED};
}

void prepare_threads(void) { has_exit_key = pthread_key_create(&exit_key, end_thread) == 0; }

static struct thread_row *take_row(void) {
  struct rank_header *header = &recorder.file->header;
  uint32_t index = 0;
  lock_tables();
  while (recorder.threaded && index < THREAD_ROWS && OBSERVE(row_taken[index])) index++;
  if (index < THREAD_ROWS) {
    PUBLISH(row_taken[index], true);
    if (index >= header->thread_rows) PUBLISH(header->thread_rows, index + 1);
  }
  unlock_tables();
  return index < THREAD_ROWS ? &recorder.file->threads[index] : &self.unlisted_row;
}

COLD uint64_t refresh_thread(void) {
  if (!self.row) {
    self.row = take_row();
    if (has_exit_key) pthread_setspecific(exit_key, &self);
  }
  self.clock_offset_ns = measure_clock_offset();
  return self.refreshed_ns = now_ns();
}

COLD void *grow_scratch(size_t bytes) {
  free(self.scratch);
  self.scratch = malloc(2 * bytes);
  self.scratch_bytes = self.scratch ? 2 * bytes : 0;
  return self.scratch;
}
