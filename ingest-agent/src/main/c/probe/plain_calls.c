// Calls of which the probe records no more than count and time.
#include "probe/communicators.h"
#include "probe/handlers.h"
#include "probe/polling.h"

static struct awaited awaited_peer(const struct call *call) {
  return call->function->peer ? await_peer(call, call->function->peer) : NOBODY;
}

int on_other(struct call *call) {
  struct timer timer = enter(call, awaited_peer(call));
  int result = forward(call);
  leave(&timer);
  return result;
}

int on_poll(struct call *call) {
  struct timer timer = {0};
  if (poll_is_timed()) timer = enter_poll(call, awaited_peer(call));
  int result = forward(call);
  if (result == 0 && !*(int *)pointer_argument(call, call->function->flag)) {
    poll_failed(call, &timer);
  } else {
    poll_succeeded(site_of(call), timer, 0);
  }
  return result;
}
