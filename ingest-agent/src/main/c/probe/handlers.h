// The handlers that calls.def names. Each passes its call on once and returns MPI's result.
#ifndef LAGGARD_HANDLERS_H
#define LAGGARD_HANDLERS_H

#include "probe/call.h"
#include "probe/polling.h"

// lifecycle.c
handler on_state_query, on_init, on_finalize, on_abort, on_session_init, on_session_finalize;

// point_to_point.c
handler on_send, on_receive, on_exchange, on_partitioned, on_matching_probe, on_matched_receive,
    on_start, on_start_all;

// completion.c
handler on_wait, on_wait_all, on_wait_any, on_wait_some, on_test, on_test_all, on_test_any,
    on_test_some, on_request_free;

// collectives.c
handler on_collective, on_agreement, on_spawn, on_free;

// access.c
handler on_one_sided, on_file_access, on_split_end;

// plain_calls.c
handler on_other, on_poll;

#endif
