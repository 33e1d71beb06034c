// A send, receive, collective, one-sided or file operation, and how it is booked.
#ifndef LAGGARD_OPERATION_H
#define LAGGARD_OPERATION_H

#include "probe/communicators.h"
#include "probe/peers.h"

struct operation {
  enum transfer_kind kind;  // KIND_NONE if no data moves, as with MPI_PROC_NULL
  bool sized_by_status;     // `bytes` is unknown, or an upper limit, until it has finished
  uint64_t bytes;
  struct awaited awaited;
  struct communicator *any_source_of;  // set if only its status will name the peer
  struct call_row *row;                // of the call that started it, which gets its bytes
};

INLINE bool is_file_access(enum transfer_kind kind) { return kind >= KIND_FILE_READ; }

INLINE bool is_collective(enum transfer_kind kind) {
  return kind == KIND_COLLECTIVE || kind >= KIND_COLLECTIVE_FILE_READ;
}

INLINE void book_start(const struct operation *operation) {
  if (unlikely(operation->kind == KIND_NONE)) return;
  if (!operation->sized_by_status) add_to_call(&operation->row->bytes, operation->bytes);
  self.row->operations++;
  lock_tables();
  recorder.file->totals.operations++;
  if (is_collective(operation->kind)) recorder.file->totals.collectives++;
  if (operation->kind == KIND_SEND) book_message(operation->awaited.peer, operation->bytes);
  unlock_tables();
}

// Takes from the status what was not known at the start.
INLINE void read_status(struct operation *operation, const void *status) {
  if (!operation->sized_by_status) return;
  if (unlikely(status_cancelled(status)) && operation->kind == KIND_RECEIVE) {
    operation->kind = KIND_NONE;
    return;
  }
  operation->bytes = least(operation->bytes, status_size(status));
  add_to_call(&operation->row->bytes, operation->bytes);
  if (operation->any_source_of) {
    operation->awaited.peer = world_rank(operation->any_source_of, status_source(status));
  }
}

// `share_ns` is its part of the `waited_ns` that it took to finish it and any others.
INLINE void book_finish(const struct operation *operation, enum completion completion,
                        uint64_t share_ns, uint64_t waited_ns) {
  enum transfer_kind kind = operation->kind;
  if (unlikely(kind == KIND_NONE)) return;
  enum locality locality = locality_of(operation->awaited.peer);
  unsigned size_class = bit_length(operation->bytes);
  struct rank_totals *totals = &recorder.file->totals;
  note_partner(operation->awaited.peer, self.row->entered_ns);
  lock_tables();
  struct transfer_row *row = transfer_index[kind][completion][locality][size_class];
  if (unlikely(!row)) row = add_transfer_row(kind, completion, locality, size_class);
  row->count++;
  row->bytes += operation->bytes;
  row->ns += share_ns;
  row->histogram[least(bit_length(waited_ns), DURATION_BUCKETS - 1)]++;
  totals->completions++;
  if (unlikely(is_file_access(kind))) {
    totals->file_operations++;
    totals->file_bytes += operation->bytes;
    totals->file_ns += share_ns;
  }
  unlock_tables();
}

#endif
