// The wrappers take no lock, allocate nothing and leave errno alone, and there is nothing to undo
// if a thread is cancelled in one or jumps out of it.
#include "probe/file_calls.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>

#include "probe/call.h"
#include "probe/descriptors.h"
#include "probe/detours.h"

// An open or close that takes less has not waited for storage.
enum { WAITED_FOR_STORAGE_NS = 1000000 };

static struct ordinary_io *file_totals;  // set once files are watched

// What other threads write may overlap with the rank's work, so their time is not counted.
static _Thread_local bool called_init;

// I/O inside an MPI call is MPI-IO, or the library's own.
INLINE bool is_ordinary(int fd) { return OBSERVE(file_totals) && !is_nested() && is_file(fd); }

INLINE bool is_timed(void) { return called_init && OBSERVE(recorder.recording) && !is_nested(); }

// Returns the instant, or 0 if the call is not timed.
INLINE uint64_t enter_file_call(enum file_call kind) {
  if (!is_timed()) return 0;
  uint64_t now = monotonic_ns();
  PUBLISH(file_totals->in_progress, (uint32_t)(now / 1000000 + 1) << 2 | (kind + 1));
  return now;
}

INLINE void leave_file_call(enum file_call kind, uint64_t entered_ns, uint64_t least_counted_ns) {
  if (!entered_ns) return;
  uint64_t ns = monotonic_ns() - entered_ns;
  PUBLISH(file_totals->in_progress, NO_FILE_CALL);
  PUBLISH(file_totals->ns[kind], file_totals->ns[kind] + ns);
  if (ns >= least_counted_ns) PUBLISH(file_totals->calls[kind], file_totals->calls[kind] + 1);
}

// As with MPI's functions, arguments are passed on as words, however many there are.
#define FILE_PARAMETERS word a1, word a2, word a3, word a4, word a5, word a6
#define FILE_ARGUMENTS a1, a2, a3, a4, a5, a6
typedef long file_function(FILE_PARAMETERS);

INLINE long pass_transfer(file_function *next, enum file_call kind, int fd, FILE_PARAMETERS) {
  if (!is_ordinary(fd)) return next(FILE_ARGUMENTS);
  uint64_t entered_ns = enter_file_call(kind);
  long result = next(FILE_ARGUMENTS);
  if (kind != FILE_SYNC && result > 0) {
    __atomic_fetch_add(&file_totals->bytes[kind], result, __ATOMIC_RELAXED);
  }
  leave_file_call(kind, entered_ns, 0);
  return result;
}

// Not shown while in progress, as only its result tells a file from a pipe that has no reader yet.
INLINE long pass_open(file_function *next, bool gives_stream, FILE_PARAMETERS) {
  uint64_t entered_ns = is_timed() ? monotonic_ns() : 0;
  long result = next(FILE_ARGUMENTS);
  int fd = !gives_stream ? (int)result : result ? ((FILE *)result)->_fileno : -1;
  forget_descriptor(fd);
  if (entered_ns && is_file(fd)) leave_file_call(FILE_SYNC, entered_ns, WAITED_FOR_STORAGE_NS);
  return result;
}

// Forgotten first, as another thread may get the number before the call returns.
INLINE long pass_close(file_function *next, int fd, FILE_PARAMETERS) {
  uint64_t entered_ns = forget_descriptor(fd) ? enter_file_call(FILE_SYNC) : 0;
  long result = next(FILE_ARGUMENTS);
  leave_file_call(FILE_SYNC, entered_ns, WAITED_FOR_STORAGE_NS);
  return result;
}

INLINE long pass_replacement(file_function *next, int fd, FILE_PARAMETERS) {
  long result = next(FILE_ARGUMENTS);
  forget_descriptor(fd);
  return result;
}

#define READS(name, fd) FILE_CALL(name, pass_transfer, FILE_READ, (int)a##fd)
#define WRITES(name, fd) FILE_CALL(name, pass_transfer, FILE_WRITE, (int)a##fd)
#define SYNCS(name, fd) FILE_CALL(name, pass_transfer, FILE_SYNC, (int)a##fd)
#define OPENS(name) FILE_CALL(name, pass_open, false)
#define OPENS_STREAM(name) FILE_CALL(name, pass_open, true)
#define CLOSES(name, fd) FILE_CALL(name, pass_close, (int)a##fd)
#define REPLACES(name, fd) FILE_CALL(name, pass_replacement, (int)a##fd)

// Each calls the function of its own name, so the loader finds for it what it would have found for
// the application: another tool's, if there is one. Taking that address would find a program's
// stub.
#define FILE_CALL(name, pass, ...)                                                       \
  extern file_function unwatched_##name __asm__(#name);                                  \
  static long on_to_##name(FILE_PARAMETERS) { return unwatched_##name(FILE_ARGUMENTS); } \
  static long watched_##name(FILE_PARAMETERS) {                                          \
    return pass(on_to_##name, __VA_ARGS__, FILE_ARGUMENTS);                              \
  }
#include "probe/file_calls.def"
#undef FILE_CALL

#define FILE_CALL(function, ...) {.name = #function, .wrapper = watched_##function},
static struct detour file_detours[] = {
#include "probe/file_calls.def"
    {0}};
#undef FILE_CALL

static file_function watched_stdio_close, watched_stdio_read, watched_stdio_write;

// Closing comes first, so that no descriptor is remembered unless its end will be seen.
enum { STDIO_CLOSE, STDIO_READ, STDIO_WRITE };
static struct detour stdio_detours[] = {
    [STDIO_CLOSE] = {.name = "_IO_file_close", .wrapper = watched_stdio_close},
    [STDIO_READ] = {.name = "_IO_file_read", .wrapper = watched_stdio_read},
    [STDIO_WRITE] = {.name = "_IO_file_write", .wrapper = watched_stdio_write},
    {0}};

INLINE int descriptor_of(word stream) { return ((FILE *)stream)->_fileno; }

static long watched_stdio_close(FILE_PARAMETERS) {
  return pass_close(stdio_detours[STDIO_CLOSE].target, descriptor_of(a1), FILE_ARGUMENTS);
}

static long watched_stdio_read(FILE_PARAMETERS) {
  return pass_transfer(stdio_detours[STDIO_READ].target, FILE_READ, descriptor_of(a1),
                       FILE_ARGUMENTS);
}

static long watched_stdio_write(FILE_PARAMETERS) {
  return pass_transfer(stdio_detours[STDIO_WRITE].target, FILE_WRITE, descriptor_of(a1),
                       FILE_ARGUMENTS);
}

void watch_files(void) {
  int saved_errno = errno;
  if (prepare_descriptors() && detour_stdio(stdio_detours)) {
    find_targets(file_detours);
    called_init = true;
    recorder.file->totals.ordinary_io.in_progress = NO_FILE_CALL;
    PUBLISH(file_totals, &recorder.file->totals.ordinary_io);
    detour_loaded_objects(file_detours);
  }
  dlerror();
  errno = saved_errno;
}

void watch_files_of(const struct object *object) {
  if (OBSERVE(file_totals)) detour_object(file_detours, object);
}
