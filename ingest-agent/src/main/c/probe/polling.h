// Timing MPI_Test, MPI_Iprobe and their kin. polling.c explains the rules.
#ifndef LAGGARD_POLLING_H
#define LAGGARD_POLLING_H

#include "probe/call.h"

void abandon_polling(uint64_t now);

// Enters any call but a poll. That ends the run of polls before it, if there is one.
INLINE struct timer enter(const struct call *call, struct awaited awaited) {
  const struct site *site = site_of(call);
  uint64_t now = fresh_now_ns();
  if (unlikely(self.polling.site)) abandon_polling(now);
  return enter_at(site, awaited, now);
}

// A poll that is not timed keeps a zeroed timer, and does not call enter_poll.
INLINE bool poll_is_timed(void) { return self.polling.untimed_left == 0; }

struct timer enter_poll_at(const struct site *site, struct awaited awaited);

INLINE struct timer enter_poll(const struct call *call, struct awaited awaited) {
  return enter_poll_at(site_of(call), awaited);
}

void timed_poll_failed(struct timer timer);

INLINE void poll_failed(const struct call *call, const struct timer *timer) {
  self.row->failed_polls++;
  if (unlikely(timer->site)) {
    timed_poll_failed(*timer);
  } else {
    self.polling.untimed_left--;
    add_to_call(&row_of(call)->count, 1);
  }
}

// Ends the run of polls, and returns the time spent in all of it. `bytes` is what it delivered.
uint64_t poll_succeeded(const struct site *site, struct timer timer, uint64_t bytes);

#endif
