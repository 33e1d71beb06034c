// The operations behind the application's requests, from their start to their completion.
#ifndef LAGGARD_REQUESTS_H
#define LAGGARD_REQUESTS_H

#include "probe/operation.h"

enum { REQUEST_BUCKET_BITS = 13 };

enum request_state { ONE_TIME, INACTIVE, ACTIVE };  // the last two are persistent

struct request {
  struct request *next;
  word handle;
  uint64_t serial;
  enum request_state state;
  struct operation operation;
};

struct request_table {
  uint64_t last_serial;
  struct request *unused;
  // Newest first. Requests that are complete from the start may all have one handle.
  struct request *buckets[1 << REQUEST_BUCKET_BITS];
};

INTERNAL struct request_table requests;

// With the tables locked. Refills `unused`, unless there are too many requests already.
void allocate_requests(void);

// Matched messages and split file accesses are kept here too, apart from any request's handle.
INLINE word other_key(word handle) { return ~handle; }

// To be read before a call that may complete requests. Once MPI has freed a handle, another thread
// may get it for a new request before this one has looked the old one up.
INLINE uint64_t newest_request(void) { return OBSERVE(requests.last_serial); }

INLINE struct request **link_to_request(word handle, uint64_t newest) {
  struct request **link = &requests.buckets[slot_of(handle, REQUEST_BUCKET_BITS)];
  while (*link && ((*link)->handle != handle || (*link)->serial > newest)) link = &(*link)->next;
  return link;
}

INLINE void remember_request(word handle, enum request_state state,
                             const struct operation *operation) {
  lock_tables();
  if (unlikely(!requests.unused)) allocate_requests();
  struct request *request = requests.unused;
  if (likely(request)) {
    struct request **bucket = &requests.buckets[slot_of(handle, REQUEST_BUCKET_BITS)];
    requests.unused = request->next;
    *request = (struct request){*bucket, handle, requests.last_serial + 1, state, *operation};
    *bucket = request;
    PUBLISH(requests.last_serial, request->serial);
    if (operation->any_source_of) retain_communicator(operation->any_source_of);
  }
  unlock_tables();
}

// With the tables locked. The caller must release the operation's `any_source_of`.
INLINE void drop_request(struct request **link) {
  struct request *request = *link;
  *link = request->next;
  request->next = requests.unused;
  requests.unused = request;
}

// Removes a request whatever its state. Returns whether its operation was under way.
bool take_request(word handle, struct operation *operation);

// MPI_Start.
void start_request(word handle, struct call_row *row);

// What all the given requests wait for, if they agree.
struct awaited awaited_by(const void *handles, int count);

// Books an operation whose call has succeeded and took `ns`. `status` is that of a blocking call.
INLINE void book_call(const struct call *call, enum mode mode, struct operation *operation,
                      const void *status, uint64_t ns) {
  if (mode != PERSISTENT) book_start(operation);
  if (mode == BLOCKING) {
    read_status(operation, status);
    book_finish(operation, BY_BLOCKING, ns, ns);
  } else {
    word handle = handle_at(pointer_argument(call, call->function->arity), 0);
    remember_request(handle, mode == PERSISTENT ? INACTIVE : ONE_TIME, operation);
  }
}

#endif
