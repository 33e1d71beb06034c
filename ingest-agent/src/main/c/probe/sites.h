// The places from which the application calls MPI.
#ifndef LAGGARD_SITES_H
#define LAGGARD_SITES_H

#include "probe/recorder.h"

enum { RECENT_SITES = 16 };

// Where a call returns to, and the stack pointer there.
struct origin {
  word address;
  const word *frame;
};

// All that a call needs of the file's tables, so that one look finds it. It never changes, and is
// kept apart from the file, which others may damage.
struct site {
  word address;
  struct call_row *row;
  uint64_t *ns;
  uint32_t call;   // index into the file's `calls`
  uint32_t index;  // into its `sites`
};

// The sites of one function.
struct function_sites {
  uint32_t recent[RECENT_SITES];  // offsets into `sites`, whose first entry matches no address
  struct site unlisted;           // for those that found the tables full; `row` is stored last
};

INTERNAL struct site sites[SITE_ROWS];

// Once, before recording starts.
void prepare_sites(void);

const struct site *seek_site(struct function_sites *known, struct origin origin, const char *name);

// Gives a function its row, unless another thread just has.
struct call_row *add_call_row(struct function_sites *known, const char *name);

INLINE uint32_t *recent_site(struct function_sites *known, word address) {
  return &known->recent[address / sizeof(uint32_t) % RECENT_SITES];
}

INLINE const struct site *find_site(struct function_sites *known, struct origin origin,
                                    const char *name) {
  const struct site *site = (void *)((char *)sites + OBSERVE(*recent_site(known, origin.address)));
  return likely(site->address == origin.address) ? site : seek_site(known, origin, name);
}

#endif
