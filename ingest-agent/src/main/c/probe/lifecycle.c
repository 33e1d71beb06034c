// From MPI_Init to the end of the process. These handlers see every call, recording or not.
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/directory.h"
#include "probe/communicators.h"
#include "probe/file_calls.h"
#include "probe/handlers.h"
#include "probe/listeners.h"
#include "probe/loading.h"
#include "probe/peers.h"
#include "probe/software.h"
#include "probe/storage.h"
#include "probe/symbols.h"

static struct identity own_identity;
static struct facts own_facts;
static bool init_was_called;
static int open_sessions;
static uint64_t loaded_ns;

__attribute__((constructor)) static void note_start(void) { loaded_ns = monotonic_ns(); }

// Hydra and Open MPI say so before MPI_Init.
static bool seems_spawned(void) {
  const char *spawned = getenv("PMI_SPAWNED");
  return (spawned && *spawned == '1') || getenv("OMPI_PARENT_PORT");
}

// A child that was forked inside a wrapper still runs the rest of it, on memory of its own.
static void detach_forked_child(void) {
  recorder.recording = false;
  recorder.threaded = false;  // the lock may be held by a thread that was not copied
  if (!recorder.file) return;
  (void)mmap(recorder.file, sizeof *recorder.file, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
}

static void fill_header(struct rank_header *header, enum mpi_family family, uint64_t entered_ns) {
  header->magic = RANK_FILE_MAGIC;
  header->version = RANK_FILE_VERSION;
  header->phase = PHASE_IN_INIT;
  header->rank = own_identity.rank;
  header->world_size = own_identity.size;
  header->pid = getpid();
  header->family = family;
  header->gaps = family == FAMILY_UNKNOWN ? GAP_UNKNOWN_MPI : 0;
  header->started_ns = loaded_ns;
  header->init_entered_ns = entered_ns;
}

static void open_file(void) {
  static bool tried;
  if (__atomic_exchange_n(&tried, true, __ATOMIC_ACQ_REL)) return;
  uint64_t entered_ns = monotonic_ns();
  if (started_switched_off || switched_off() || seems_spawned()) return;
  char version[VERSION_BYTES];
  enum mpi_family family = identify_library(version);
  if (!version[0]) return;
  own_identity = read_identity();
  struct rank_file *file = create_rank_file(&own_identity);
  if (!file) return;
  fill_header(&file->header, family, entered_ns);
  own_facts = (struct facts){file->facts, sizeof file->facts - LISTENER_FACT_BYTES, 0};
  add_identity_facts(&own_facts, &own_identity);
  add_software_facts(&own_facts, version);
  own_facts.capacity = sizeof file->facts;
  note_other_listeners();
  publish_rank_file();
  recorder.file = file;
  pthread_atfork(NULL, NULL, detach_forked_child);
  start_calibration();
}

static void enter_phase(enum rank_phase phase) {
  if (!recorder.file) return;
  struct rank_header *header = &recorder.file->header;
  if (phase == PHASE_RUNNING && !header->init_left_ns) header->init_left_ns = monotonic_ns();
  if (phase > PHASE_RUNNING && !header->ended_ns) header->ended_ns = monotonic_ns();
  if (phase == PHASE_FINALIZED) header->finalized_ns = monotonic_ns();
  if (phase == PHASE_RUNNING) header->ended_ns = header->finalized_ns = 0;
  PUBLISH(header->phase, phase);
}

static bool has_parent(void) {
  word parent = 0;
  return pmpi.Comm_get_parent(&parent) == 0 && parent != abi.comm_null;
}

static void start_recording(void) {
  struct rank_header *header = &recorder.file->header;
  if (header->family != FAMILY_UNKNOWN && !library_has_started()) {
    withdraw_rank_file();
    return;
  }
  if (!adopt_library(header->family)) {
    note_gap(GAP_UNKNOWN_MPI);
    return;
  }
  if (has_parent()) {
    withdraw_rank_file();
    return;
  }
  header->rank = ask(pmpi.Comm_rank, abi.comm_world);
  header->world_size = ask(pmpi.Comm_size, abi.comm_world);
  if (!locate_peers(&own_identity, header->rank, header->world_size)) {
    note_gap(GAP_TABLE_FULL);
    return;
  }
  add_listener_fact(&own_facts);
  int thread_level = 0;
  pmpi.Query_thread(&thread_level);
  if (thread_level == abi.thread_multiple) recorder.threaded = true;
  adopt_world(header->world_size);
  prepare_threads();
  prepare_sites();
  finish_calibration();
  watch_files();
  PUBLISH(recorder.recording, true);
}

static int forward_only(struct call *call) { return forward(call); }

// MPI_Initialized and MPI_Finalized, which programs that may have no MPI look up with dlsym.
int on_state_query(struct call *call) {
  if (call->next != unsupported) return forward(call);
  *(int *)pointer_argument(call, 1) = 0;
  return 0;
}

int on_init(struct call *call) {
  if (is_nested() || init_was_called || !has_mpi()) return forward(call);
  init_was_called = true;
  open_file();
  int result = as_outermost(call, forward_only);
  if (result != 0 || !recorder.file) return result;
  start_recording();
  enter_phase(PHASE_RUNNING);
  return result;
}

int on_finalize(struct call *call) {
  if (is_nested()) return forward(call);
  if (OBSERVE(recorder.recording)) {
    if (self.polling.site) abandon_polling(now_ns());
    PUBLISH(recorder.recording, false);
    forget_all_communicators();
  }
  enter_phase(PHASE_IN_FINALIZE);
  int result = as_outermost(call, forward_only);
  enter_phase(PHASE_FINALIZED);
  if (recorder.file) shrink_rank_file(recorder.file);
  return result;
}

// Often called from an error handler, and so nested.
int on_abort(struct call *call) {
  enter_phase(PHASE_ABORTED);
  if (recorder.file) shrink_rank_file(recorder.file);
  return forward(call);
}

// A session has no MPI_COMM_WORLD to number ranks by. Without MPI_Init only the life of the
// process is recorded; with it, calls are counted but some peers stay unknown.
int on_session_init(struct call *call) {
  if (is_nested()) return forward(call);
  open_file();
  note_gap(GAP_MPI_SESSION);
  stop_translating_ranks();
  if (!recorder.threaded) recorder.threaded = true;  // a session has its own thread level
  int result = as_outermost(call, forward_only);
  if (result != 0) return result;
  if (__atomic_add_fetch(&open_sessions, 1, __ATOMIC_ACQ_REL) == 1 && !init_was_called) {
    enter_phase(PHASE_RUNNING);
  }
  return result;
}

int on_session_finalize(struct call *call) {
  if (is_nested()) return forward(call);
  int result = as_outermost(call, forward_only);
  if (result != 0) return result;
  if (__atomic_sub_fetch(&open_sessions, 1, __ATOMIC_ACQ_REL) == 0 && !init_was_called) {
    enter_phase(PHASE_FINALIZED);
  }
  return result;
}

__attribute__((destructor)) static void note_exit(void) {
  struct rank_file *file = recorder.file;
  if (!file || file->header.pid != getpid()) return;
  if (!file->header.ended_ns) file->header.ended_ns = monotonic_ns();
  shrink_rank_file(file);
}
