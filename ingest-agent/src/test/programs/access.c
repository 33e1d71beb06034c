// One-sided calls with each kind of synchronisation, and MPI-IO in each form.
#include "tally.h"

#define WORLD MPI_COMM_WORLD
#define ON_RIGHT(count) right, 0, count, MPI_INT

static int out[1000], in[1000];
static MPI_Request request;

static void wait_for_request(void) { CALL(0, MPI_Wait, &request, MPI_STATUS_IGNORE); }

static void active_target(MPI_Win window) {
  CALL(0, MPI_Win_fence, 0, window);
  CALL(40, L(MPI_Put), out, 10, MPI_INT, ON_RIGHT(10), window);
  CALL(0, L(MPI_Put), out, 10, MPI_INT, MPI_PROC_NULL, 0, 10, MPI_INT, window);
  CALL(0, MPI_Win_fence, 0, window);
  CALL(44, L(MPI_Get), in, 11, MPI_INT, ON_RIGHT(11), window);
  CALL(0, MPI_Win_fence, MPI_MODE_NOSUCCEED, window);
  CHECK(in[0] == rank);
  MPI_Group everyone;
  MPI_Win_get_group(window, &everyone);
  for (int polls = 0; polls < 2; polls++) {
    CALL(0, MPI_Win_post, everyone, 0, window);
    CALL(0, MPI_Win_start, everyone, 0, window);
    CALL(48, L(MPI_Accumulate), out, 12, MPI_INT, ON_RIGHT(12), MPI_SUM, window);
    CALL(0, MPI_Win_complete, window);
    if (!polls) CALL(0, MPI_Win_wait, window);
    for (int done = !polls; !done;) CALL(0, MPI_Win_test, window, &done);
  }
  MPI_Group_free(&everyone);
}

static void passive_target(MPI_Win window) {
  CALL(0, MPI_Barrier, WORLD);
  CALL(0, MPI_Win_lock, MPI_LOCK_SHARED, right, 0, window);
  CALL(4, MPI_Fetch_and_op, out, in, MPI_INT, right, 0, MPI_SUM, window);
  CALL(0, MPI_Win_flush, right, window);
  CALL(4, MPI_Compare_and_swap, out, out + 1, in, MPI_INT, right, 0, window);
  CALL(0, MPI_Win_flush_local, right, window);
  CALL(12, L(MPI_Get_accumulate), NULL, 0, MPI_INT, in, 3, MPI_INT, ON_RIGHT(3), MPI_NO_OP, window);
  CALL(0, MPI_Win_unlock, right, window);
  CALL(0, MPI_Win_lock_all, 0, window);
  CALL(16, L(MPI_Rput), out, 4, MPI_INT, ON_RIGHT(4), window, &request);
  wait_for_request();
  CALL(0, MPI_Win_flush_all, window);
  CALL(20, L(MPI_Rget), in, 5, MPI_INT, ON_RIGHT(5), window, &request);
  wait_for_request();
  CALL(24, L(MPI_Raccumulate), out, 6, MPI_INT, ON_RIGHT(6), MPI_SUM, window, &request);
  wait_for_request();
  CALL(28, L(MPI_Rget_accumulate), out, 7, MPI_INT, in, 7, MPI_INT, ON_RIGHT(7), MPI_SUM, window,
       &request);
  wait_for_request();
  CALL(0, MPI_Win_flush_local_all, window);
  CALL(0, MPI_Win_sync, window);
  CALL(0, MPI_Win_unlock_all, window);
}

static void windows(void) {
  static int exposed[1000];
  MPI_Win window;
  void *memory;
  CALL(0, L(MPI_Win_allocate), 4000, 4, MPI_INFO_NULL, WORLD, &memory, &window);
  active_target(window);
  passive_target(window);
  CALL(0, MPI_Win_free, &window);
  CALL(0, L(MPI_Win_create), exposed, sizeof exposed, 4, MPI_INFO_NULL, WORLD, &window);
  CALL(0, MPI_Win_free, &window);
  CALL(0, L(MPI_Win_allocate_shared), 64, 4, MPI_INFO_NULL, WORLD, &memory, &window);
  CALL(0, MPI_Win_free, &window);
  CALL(0, MPI_Win_create_dynamic, MPI_INFO_NULL, WORLD, &window);
  CALL(0, MPI_Win_free, &window);
}

#define ACCESS(verb, data)                                                           \
  CALL(0, MPI_File_seek, file, own, MPI_SEEK_SET);                                   \
  CALL(0, MPI_File_seek_shared, file, 0, MPI_SEEK_SET);                              \
  CALL(4, L(MPI_File_##verb), file, data, 1, MPI_INT, MPI_STATUS_IGNORE);            \
  CALL(8, L(MPI_File_##verb##_all), file, data, 2, MPI_INT, MPI_STATUS_IGNORE);      \
  CALL(12, L(MPI_File_##verb##_at), file, own, data, 3, MPI_INT, &status);           \
  CALL(16, L(MPI_File_##verb##_at_all), file, own, data, 4, MPI_INT, &status);       \
  CALL(20, L(MPI_File_##verb##_shared), file, data, 5, MPI_INT, MPI_STATUS_IGNORE);  \
  CALL(24, L(MPI_File_##verb##_ordered), file, data, 6, MPI_INT, MPI_STATUS_IGNORE); \
  CALL(28, L(MPI_File_i##verb), file, data, 7, MPI_INT, &request);                   \
  wait_for_request();                                                                \
  CALL(32, L(MPI_File_i##verb##_all), file, data, 8, MPI_INT, &request);             \
  wait_for_request();                                                                \
  CALL(36, L(MPI_File_i##verb##_at), file, own, data, 9, MPI_INT, &request);         \
  wait_for_request();                                                                \
  CALL(40, L(MPI_File_i##verb##_at_all), file, own, data, 10, MPI_INT, &request);    \
  wait_for_request();                                                                \
  CALL(44, L(MPI_File_i##verb##_shared), file, data, 11, MPI_INT, &request);         \
  wait_for_request();                                                                \
  CALL(48, L(MPI_File_##verb##_all_begin), file, data, 12, MPI_INT);                 \
  CALL(0, MPI_File_##verb##_all_end, file, data, MPI_STATUS_IGNORE);                 \
  CALL(52, L(MPI_File_##verb##_at_all_begin), file, own, data, 13, MPI_INT);         \
  CALL(0, MPI_File_##verb##_at_all_end, file, data, &status);                        \
  CALL(56, L(MPI_File_##verb##_ordered_begin), file, data, 14, MPI_INT);             \
  CALL(0, MPI_File_##verb##_ordered_end, file, data, MPI_STATUS_IGNORE)

static void files(void) {
  enum { FILE_BYTES = 8000 };
  MPI_File file;
  MPI_Status status;
  MPI_Offset own = 1000 * (rank + 1), found;
  CALL(0, MPI_File_open, WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
  CALL(0, MPI_File_set_size, file, FILE_BYTES);
  CALL(0, MPI_File_set_atomicity, file, 0);
  CALL(0, MPI_File_set_view, file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
  ACCESS(write, out);
  CALL(0, MPI_File_sync, file);
  ACCESS(read, in);
  CALL(8, L(MPI_File_read_at), file, FILE_BYTES - 8, in, 100, MPI_INT, MPI_STATUS_IGNORE);
  CALL(0, MPI_File_get_size, file, &found);
  CHECK(found == FILE_BYTES);
  CALL(0, MPI_File_get_position_shared, file, &found);
  CALL(0, MPI_File_close, &file);
  CALL(0, MPI_Barrier, WORLD);
  if (rank == 0) CALL(0, MPI_File_delete, "data", MPI_INFO_NULL);
}

int main(void) {
  begin(MPI_THREAD_SINGLE);
  out[0] = rank;
  windows();
  files();
  return end();
}
