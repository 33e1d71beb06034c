// The file in which one MPI rank keeps its counters. This is the only description of it.
//
//        0  header     256        who, which phase, how many rows are in use
//      256  totals     128        sums over all calls
//      384  facts      7808       "key=value\0" ... "\0", only ever appended to
//     8192  threads    64 x 128   time in MPI, and the call in progress
//    16384  calls      512 x 64   one row for each MPI function used
//    49152  peers      1024 x 24  one row for each rank on another node that was sent to
//    73728  transfers  480 x 384  one row for each kind, completion, locality and size class
//   258048  teams      256 x 16   one row for each set of ranks that it shares a communicator with
//   262144  libraries  1280       the file names of those that call MPI, each ended by NUL
//   263424  sites      800 x 24   one row for each place that calls an MPI function
//   282624  end; a file of release 0.1.0 ends before the teams
//
// Numbers are little-endian. Instants are CLOCK_MONOTONIC and durations nanoseconds: the probe
// converts its cycle counter itself, and stays within a millisecond of that clock. An instant of 0
// has not happened yet.
//
// Name. Files lie directly in the shared directory (directory.h), as KEY-RANK-PID-RANDOM.TAG.rank
// (identity.h). Ranks find their neighbours on the node by these names. A reader trusts the suffix
// and the contents only, and takes the owner from the file system.
//
// Life. On entry into MPI_Init the file is created under a name that ends in .tmp, locked,
// allocated at its full size, filled in and renamed. The rank holds an F_SETLK write lock on the
// whole file until it exits, so once that is gone the contents are final. The reader deletes it.
// When the rank has finished, pages without a row in use become holes.
//
// Notice. A rank that finds no room for this file leaves its header and facts alone, with
// GAP_NO_FILE and NO_RANK.
//
// Reading. The rank never waits for a reader. Every field is aligned and stored whole, and counters
// only grow, so a reader that loads whole words may see one call half booked, and nothing worse.
// Tables are append-only: load a row count with acquire, and that many rows have their keys.
#ifndef LAGGARD_RANK_FILE_H
#define LAGGARD_RANK_FILE_H

#include <stddef.h>
#include <stdint.h>

#define RANK_FILE_MAGIC UINT64_C(0x4b4e41524747414c)  // "LAGGRANK"
#define RANK_FILE_SUFFIX ".rank"

enum {
  RANK_FILE_VERSION = 1,
  FACTS_BYTES = 7808,
  THREAD_ROWS = 64,
  CALL_ROWS = 512,
  PEER_ROWS = 1024,
  TRANSFER_ROWS = 480,
  TEAM_ROWS = 256,
  LIBRARIES_BYTES = 1280,
  SITE_ROWS = 800,
  NO_SITE = 0,  // this row takes the time of places that found no room
  PARTNER_BITS = 3,
  TICK_SHIFT = 30,  // an instant shifted right by this is a tick, of about a second
  DURATION_BUCKETS = 44,
  NO_RANK = -1,
};

// These five have the ordinals of their namesakes in common.avdl.
enum rank_phase {
  PHASE_IN_INIT = 1,
  PHASE_RUNNING,
  PHASE_IN_FINALIZE,
  PHASE_FINALIZED,
  PHASE_ABORTED = 6,
};
enum mpi_family {
  FAMILY_UNKNOWN,
  FAMILY_OPEN_MPI_4,
  FAMILY_OPEN_MPI_5,
  FAMILY_MPICH,
  FAMILY_INTEL_MPI,
};
enum transfer_kind {
  KIND_NONE,
  KIND_SEND,
  KIND_RECEIVE,
  KIND_COLLECTIVE,
  KIND_ONE_SIDED,
  KIND_FILE_READ,
  KIND_FILE_WRITE,
  KIND_COLLECTIVE_FILE_READ,
  KIND_COLLECTIVE_FILE_WRITE,
};
enum completion { BY_BLOCKING = 1, BY_WAIT, BY_POLL };
enum locality { LOCALITY_UNKNOWN, WITHIN_NODE, BETWEEN_NODES };

// Bit n of `gaps` is the GapReason with ordinal n.
enum gap {
  GAP_UNKNOWN_MPI = 1 << 1,  // only the header and the facts are filled in
  GAP_NO_FILE = 1 << 2,
  GAP_TABLE_FULL = 1 << 4,
  GAP_SPAWNED_PROCESSES = 1 << 5,  // set by the parents; spawned processes write no file
  GAP_MPI_SESSION = 1 << 6,
};

struct rank_header {
  uint64_t magic;
  uint32_t version;
  uint32_t phase;      // stored after the instants, rank and size that belong to it
  int32_t rank;        // the launcher's word for it until MPI_Init returns; may be NO_RANK
  int32_t world_size;  // likewise; 0 when unknown
  int32_t pid;         // as the rank sees it, which differs inside a PID namespace
  uint32_t family;
  uint32_t gaps;
  uint32_t thread_rows;
  uint32_t call_rows;
  uint32_t peer_rows;
  uint32_t transfer_rows;
  uint32_t team_rows;
  uint64_t started_ns;  // the program and its libraries are loaded
  uint64_t init_entered_ns;
  uint64_t init_left_ns;
  uint64_t ended_ns;      // MPI_Finalize or MPI_Abort entered, or exit() without either
  uint64_t finalized_ns;  // MPI_Finalize returned; release 0.1.0 leaves it 0
  // Some of the ranks that it has exchanged messages with: the tick of the latest in the upper
  // half, and the world rank plus 1 in the lower. Each takes the place of any other that it hashes
  // alike with.
  uint64_t partners[1 << PARTNER_BITS];
  uint32_t site_rows;
  uint8_t reserved[92];
};

// FILE_SYNC also stands for opening and closing.
enum file_call { FILE_READ, FILE_WRITE, FILE_SYNC };
enum { NO_FILE_CALL = 4 };

// As FileCounters: calls on files outside MPI. All 0 if they are not watched, as in release 0.1.0.
struct ordinary_io {
  uint64_t bytes[2];  // by enum file_call, as are the next two
  uint64_t ns[3];
  uint32_t calls[3];  // these wrap
  // NO_FILE_CALL, or the call's kind plus 1 in the low two bits. The bits above are then the
  // millisecond after it was entered. Cleared before the call is booked.
  uint32_t in_progress;
};

// As the fields of RankSample and RunSample. MPI_Init and MPI_Finalize are in no counter.
struct rank_totals {
  uint64_t operations;
  uint64_t completions;
  uint64_t collectives;
  uint64_t sent_bytes[3];  // by enum locality
  uint64_t file_operations;
  uint64_t file_bytes;
  uint64_t file_ns;
  struct ordinary_io ordinary_io;
};

// Below MPI_THREAD_MULTIPLE all threads share row 0. With it, each takes a row at its first call,
// and a row is used again once its thread has ended. The rank's time in MPI is that of the row that
// takes part in the job's collectives, or else has the most operations, so that a thread that only
// serves messages does not stand for the rank.
struct thread_row {
  // Time in MPI, in one word so that it is never torn. Shifted right by 1 with its sign, it is the
  // total if bit 0 is clear. If bit 0 is set a call is in progress, and the total is that plus now.
  int64_t mpi_clock;
  // The latest call, in progress while bit 0 above is set. These five belong together if
  // `mpi_clock` is the same before and after reading them. `entered_ns` is also a sign of life.
  uint64_t entered_ns;
  uint32_t call;  // index into `calls`
  int32_t peer;   // world rank waited for, or NO_RANK
  // 0 unless the call is or waits for a collective. Equal on all members, with their team's key in
  // the upper half.
  uint64_t communicator;
  uint64_t sequence;  // collectives this rank has entered on it, this one included
  // Not 0 once failed polls have proved to be a loop that only waits (probe/polling.c). The
  // fields above then describe a recent poll, and the loop is still going if `entered_ns` is
  // recent.
  uint64_t polling_since_ns;
  uint64_t polling_ns;  // part of `mpi_clock`; both grow while the loop runs
  uint64_t failed_polls;
  uint64_t operations;
  uint64_t collectives;
  uint64_t dozed_ns;  // asleep between failed polls, and not known then to be waiting
  uint32_t site;      // index into `sites`, of the latest call
  uint8_t reserved[36];
};

// Booked when a call returns.
struct call_row {
  char name[40];  // ends with NUL
  uint64_t count;
  uint64_t bytes;
  uint64_t ns;
};

// When this table is full further peers go unlisted, and the totals stay exact.
struct peer_row {
  int64_t rank;
  uint64_t messages;
  uint64_t bytes;
};

// As TransferTotal. The last bucket also holds everything longer.
struct transfer_row {
  uint8_t kind;
  uint8_t completion;
  uint8_t locality;
  uint8_t size_class;
  uint32_t padding;
  uint64_t count;
  uint64_t bytes;
  uint64_t ns;
  uint64_t histogram[DURATION_BUCKETS];
};

// Communicators with the same members share a row.
struct team_row {
  uint32_t key;  // equal on all members; 0 if they are all of MPI_COMM_WORLD
  uint32_t ranks;
  uint64_t used_ns;  // when this rank last entered a collective with them
};

// Where the application's call returns to. MPI's Fortran and C++ bindings are stepped over.
struct site_row {
  uint64_t address;
  uint64_t ns;
  uint32_t offset;   // the same address in its ELF file
  uint16_t call;     // index into `calls`
  uint16_t library;  // offset into `libraries`
};

// `facts` holds the keys of identity.h, and these. Values are the user's bytes, usually UTF-8.
//   executable   path of the program; for an interpreter, of its script
//   fingerprint  changes when that file is rebuilt
//   library      first line of MPI_Get_library_version
//   env.NAME     an environment variable that tunes MPI or threading
//   tcp_ports    on which MPI_Init began to listen, parted by blanks; there from PHASE_RUNNING on
struct rank_file {
  struct rank_header header;
  struct rank_totals totals;
  char facts[FACTS_BYTES];
  struct thread_row threads[THREAD_ROWS];
  struct call_row calls[CALL_ROWS];
  struct peer_row peers[PEER_ROWS];
  struct transfer_row transfers[TRANSFER_ROWS];
  struct team_row teams[TEAM_ROWS];
  char libraries[LIBRARIES_BYTES];
  struct site_row sites[SITE_ROWS];
};

#define PINNED(type, field, offset) _Static_assert(offsetof(struct type, field) == (offset), #field)
PINNED(rank_header, phase, 12);
PINNED(rank_header, gaps, 32);
PINNED(rank_header, team_rows, 52);
PINNED(rank_header, started_ns, 56);
PINNED(rank_header, ended_ns, 80);
PINNED(rank_header, finalized_ns, 88);
PINNED(rank_header, partners, 96);
PINNED(rank_header, site_rows, 160);
PINNED(rank_totals, file_ns, 64);
PINNED(rank_totals, ordinary_io.in_progress, 124);
PINNED(thread_row, communicator, 24);
PINNED(thread_row, operations, 64);
PINNED(thread_row, dozed_ns, 80);
PINNED(thread_row, site, 88);
PINNED(call_row, count, 40);
PINNED(transfer_row, histogram, 32);
PINNED(rank_file, totals, 256);
PINNED(rank_file, facts, 384);
PINNED(rank_file, threads, 8192);
PINNED(rank_file, calls, 16384);
PINNED(rank_file, peers, 49152);
PINNED(rank_file, transfers, 73728);
PINNED(rank_file, teams, 258048);
PINNED(rank_file, libraries, 262144);
PINNED(rank_file, sites, 263424);
#undef PINNED
_Static_assert(sizeof(struct rank_file) == 282624, "size");

#endif
