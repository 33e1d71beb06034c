// Asking MPI who shares the node would be a collective call, and hang if one rank had no probe.
// But every rank made its file before MPI_Init, which none leaves before the node's last has come.
#include "probe/peers.h"

#include <stdlib.h>

#include "probe/storage.h"

struct peer *peers;

static int peer_count;
static int neighbour_count;

static void mark_neighbour(int rank) {
  if (rank < 0 || rank >= peer_count || peers[rank].locality == WITHIN_NODE) return;
  peers[rank].locality = WITHIN_NODE;
  neighbour_count++;
}

bool locate_peers(const struct identity *identity, int rank, int world_size) {
  peers = calloc((size_t)world_size, sizeof *peers);
  if (!peers) return false;
  peer_count = world_size;
  bool names_hold_ranks = identity->rank == rank;
  if (names_hold_ranks) list_neighbours(mark_neighbour);
  bool found_all = neighbour_count > 0 && neighbour_count >= identity->local_size;
  mark_neighbour(rank);
  enum locality others = identity->local_size == world_size ? WITHIN_NODE
                         : found_all                        ? BETWEEN_NODES
                                                            : LOCALITY_UNKNOWN;
  for (int other = 0; other < world_size; other++) {
    if (peers[other].locality != WITHIN_NODE) peers[other].locality = (uint8_t)others;
  }
  return true;
}

COLD void add_peer_row(int rank) {
  struct rank_header *header = &recorder.file->header;
  if (header->peer_rows >= PEER_ROWS) return;
  recorder.file->peers[header->peer_rows].rank = rank;
  peers[rank].row = (uint16_t)(header->peer_rows + 1);
  PUBLISH(header->peer_rows, header->peer_rows + 1);
}
