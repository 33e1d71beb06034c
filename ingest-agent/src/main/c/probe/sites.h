// The places from which the application calls MPI.
#ifndef LAGGARD_SITES_H
#define LAGGARD_SITES_H

#include "probe/recorder.h"

enum { RECENT_SITES = 16, SITE_INDEX_BITS = 16 };

// Where a call returns to, and the stack pointer there.
struct origin {
  word address;
  const word *frame;
};

// The places that last called one function. Each word is an address, and below it that site's
// index.
struct recent_sites {
  word places[RECENT_SITES];
};

// Once, before recording starts.
void prepare_sites(void);

uint32_t seek_site(struct recent_sites *recent, struct origin origin, const struct call_row *row);

INLINE word *recent_place(struct recent_sites *recent, word address) {
  return &recent->places[address / sizeof(word) % RECENT_SITES];
}

// The index of a row in the file's `sites`.
INLINE uint32_t site_of(struct recent_sites *recent, struct origin origin,
                        const struct call_row *row) {
  word place = OBSERVE(*recent_place(recent, origin.address));
  return likely(place >> SITE_INDEX_BITS == origin.address) ? (uint16_t)place
                                                            : seek_site(recent, origin, row);
}

#endif
