#include "probe/recorder.h"

struct recorder recorder = {.mutex = PTHREAD_MUTEX_INITIALIZER};
struct transfer_row
    *transfer_index[KIND_COLLECTIVE_FILE_WRITE + 1][BY_POLL + 1][BETWEEN_NODES + 1][SIZE_CLASSES];

void note_gap(enum gap gap) {
  if (recorder.file) __atomic_fetch_or(&recorder.file->header.gaps, gap, __ATOMIC_RELAXED);
}

COLD struct transfer_row *add_transfer_row(enum transfer_kind kind, enum completion completion,
                                           enum locality locality, unsigned size_class) {
  static struct transfer_row discarded;
  struct rank_header *header = &recorder.file->header;
  struct transfer_row *row = &discarded;
  if (header->transfer_rows < TRANSFER_ROWS) {
    row = &recorder.file->transfers[header->transfer_rows];
    row->kind = (uint8_t)kind;
    row->completion = (uint8_t)completion;
    row->locality = (uint8_t)locality;
    row->size_class = (uint8_t)size_class;
    PUBLISH(header->transfer_rows, header->transfer_rows + 1);
  } else {
    note_gap(GAP_TABLE_FULL);
  }
  return transfer_index[kind][completion][locality][size_class] = row;
}
