// What the probe does as the program and its libraries are loaded, before their code runs.
#include "probe/loading.h"

#include <errno.h>
#include <unistd.h>

#include "common/directory.h"
#include "probe/exports.h"
#include "probe/file_calls.h"
#include "probe/references.h"
#include "probe/restart.h"
#include "probe/symbols.h"

bool started_switched_off;

// Switched off, the probe writes to nothing but itself.
static void step_aside(void) {
  started_switched_off = true;
  withdraw_all_exports();
  struct object object;
  for (int position = 0; object_at(position, &object); position++) {
    if (!has_false_references(&object)) continue;
    restart_without_probe();
    return;
  }
}

static void prepare_program(void) {
  count_startup_objects();
  withdraw_later_copies();
  if (switched_off()) {
    step_aside();
    return;
  }
  if (started_with_mpi()) withdraw_exports_missing_from(NULL);
  struct object object;
  for (int position = 0; position < first_late_position; position++) {
    if (object_at(position, &object)) correct_references(&object);
  }
}

static void prepare_for(const void *code) {
  int saved_errno = errno;
  if (!first_late_position) prepare_program();
  struct object object;
  if (!started_switched_off && object_holding(code, &object) &&
      object.position >= first_late_position) {
    correct_references(&object);
    watch_files_of(&object);
  }
  errno = saved_errno;
}

// For a program built with -pg, which has a __gmon_start__ of its own.
__attribute__((constructor)) static void prepare_at_the_latest(void) { prepare_for(NULL); }

// The start-up code that compilers link into every object calls this function, if there is one,
// after relocation and before the object's constructors. Wrapping dlopen would come too late for
// those, and would change where it searches.
__attribute__((visibility("default"), no_sanitize("address", "thread"))) void __gmon_start__(void) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  if (!first_late_position) return;  // the sanitizer may not be ready
#endif
  if (environ || first_late_position) prepare_for(__builtin_return_address(0));
}
