// The rank's file once it is mapped, and the rows of its tables.
#ifndef LAGGARD_RECORDER_H
#define LAGGARD_RECORDER_H

#include <pthread.h>

#include "common/rank_file.h"
#include "probe/base.h"

enum { SIZE_CLASSES = 65 };

struct recorder {
  bool recording;  // from the end of MPI_Init to MPI_Finalize, if all went well
  bool threaded;   // several threads may be in MPI at once
  struct rank_file *file;
  pthread_mutex_t mutex;
};

INTERNAL struct recorder recorder;
INTERNAL struct transfer_row
    *transfer_index[KIND_COLLECTIVE_FILE_WRITE + 1][BY_POLL + 1][BETWEEN_NODES + 1][SIZE_CLASSES];

// Guards the probe's tables, for a few instructions at a time. MPI is never called under it.
INLINE void lock_tables(void) {
  if (unlikely(recorder.threaded)) pthread_mutex_lock(&recorder.mutex);
}

INLINE void unlock_tables(void) {
  if (unlikely(recorder.threaded)) pthread_mutex_unlock(&recorder.mutex);
}

// For the counters of a call row, which are kept without the lock.
INLINE void add_to_call(uint64_t *counter, uint64_t amount) {
  if (unlikely(recorder.threaded)) {
    __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
  } else {
    *counter += amount;
  }
}

void note_gap(enum gap gap);

// With the tables locked. When the table is full, the row returned is not in the file.
struct transfer_row *add_transfer_row(enum transfer_kind kind, enum completion completion,
                                      enum locality locality, unsigned size_class);

#endif
