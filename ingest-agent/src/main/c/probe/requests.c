#include "probe/requests.h"

#include <stdlib.h>

enum { REQUESTS_AT_A_TIME = 256, MOST_REQUESTS = 1 << 20 };

struct request_table requests;

COLD void allocate_requests(void) {
  static size_t allocated;
  struct request *added =
      allocated < MOST_REQUESTS ? calloc(REQUESTS_AT_A_TIME, sizeof *added) : NULL;
  if (!added) {
    note_gap(GAP_TABLE_FULL);
    return;
  }
  allocated += REQUESTS_AT_A_TIME;
  for (size_t i = 0; i + 1 < REQUESTS_AT_A_TIME; i++) added[i].next = &added[i + 1];
  requests.unused = added;
}

bool take_request(word handle, struct operation *operation) {
  lock_tables();
  struct request **link = link_to_request(handle, UINT64_MAX);
  bool found = *link, under_way = found && (*link)->state != INACTIVE;
  if (found) {
    *operation = (*link)->operation;
    drop_request(link);
  }
  unlock_tables();
  if (found && operation->any_source_of) {
    release_communicator(operation->any_source_of);
    operation->any_source_of = NULL;
  }
  return under_way;
}

void start_request(word handle, struct call_row *row) {
  struct operation operation = {.kind = KIND_NONE};
  lock_tables();
  struct request *request = *link_to_request(handle, UINT64_MAX);
  if (request && request->state != ONE_TIME) {
    request->state = ACTIVE;
    request->operation.row = row;
    request->operation.awaited.sequence++;
    operation = request->operation;
  }
  unlock_tables();
  book_start(&operation);
}

struct awaited awaited_by(const void *handles, int count) {
  struct awaited agreed = NOBODY;
  bool any = false;
  lock_tables();
  for (int i = 0; i < count; i++) {
    const struct request *request = *link_to_request(handle_at(handles, (size_t)i), UINT64_MAX);
    if (!request || request->state == INACTIVE || request->operation.kind == KIND_NONE) continue;
    const struct awaited *awaited = &request->operation.awaited;
    if (any && (awaited->peer != agreed.peer || awaited->communicator != agreed.communicator)) {
      agreed = NOBODY;
      break;
    }
    agreed = *awaited;
    any = true;
  }
  unlock_tables();
  return agreed;
}
