// Which ranks share this node, and what is sent to those that do not.
#ifndef LAGGARD_PEERS_H
#define LAGGARD_PEERS_H

#include "common/identity.h"
#include "probe/recorder.h"

struct peer {
  uint8_t locality;
  uint16_t row;  // in the file's table of peers, counted from 1
};

// By world rank.
INTERNAL struct peer *peers;

// After MPI_Init. Returns false if memory ran out.
bool locate_peers(const struct identity *identity, int rank, int world_size);

void add_peer_row(int rank);

INLINE enum locality locality_of(int rank) {
  return rank == NO_RANK ? LOCALITY_UNKNOWN : peers[rank].locality;
}

INLINE void note_partner(int rank, uint64_t now) {
  if (rank == NO_RANK) return;
  PUBLISH(recorder.file->header.partners[slot_of((word)rank, PARTNER_BITS)],
          now >> TICK_SHIFT << 32 | (uint32_t)(rank + 1));
}

// With the tables locked.
INLINE void book_message(int rank, uint64_t bytes) {
  enum locality locality = locality_of(rank);
  recorder.file->totals.sent_bytes[locality] += bytes;
  if (locality != BETWEEN_NODES) return;
  if (unlikely(!peers[rank].row)) add_peer_row(rank);
  if (unlikely(!peers[rank].row)) return;
  struct peer_row *row = &recorder.file->peers[peers[rank].row - 1];
  row->messages++;
  row->bytes += bytes;
}

#endif
