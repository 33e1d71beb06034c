#include "stacks/sampler.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/process.h"
#include "stacks/channel.h"
#include "stacks/running.h"
#include "stacks/sleeping.h"

enum { MOST_THREADS = 4, MOST_THREADS_LISTED = 256 };

// Waking up costs more than a sample does, and is needed only for sleepers. A rank that has been
// found awake so many times in a row is looked at once in so many periods, whose samples its ring
// holds.
enum { LOOKS_AWAKE = 8, LONG_STRIDE = 4 };

static const uint64_t SHORTEST_PERIOD_NS = 5000000;
static const uint64_t THREAD_SEARCH_NS = 4000000000;
// A library's helper thread takes longer than most jobs last to run for this long.
static const uint64_t WORKER_CPU_NS = 200000000;

struct thread {
  pid_t tid;
  struct running running;
  struct sleeping sleeping;
};

struct rank {
  pid_t pid;  // 0 in a free entry
  int folder;
  int memory;
  uint64_t period_ns, due_ns, booked_ns, searched_ns;
  uint64_t wait_ns;  // what the look that is due stands for
  int looks_awake;
  int thread_count;
  struct thread threads[MOST_THREADS];
};

static struct rank ranks[MOST_WATCHED];

static int open_thread_folder(const struct rank *rank, pid_t tid) {
  char name[32];
  snprintf(name, sizeof name, "task/%d", tid);
  return openat(rank->folder, name, O_PATH | O_CLOEXEC);
}

static void add_thread(struct rank *rank, pid_t tid) {
  struct thread thread = {.tid = tid};
  open_running(&thread.running, tid, rank->period_ns);
  // Opened second, this proves that the number still meant a thread of the rank.
  int folder = open_thread_folder(rank, tid);
  if (folder < 0) {
    close_running(&thread.running);
    return;
  }
  open_sleeping(&thread.sleeping, folder);
  close(folder);
  rank->threads[rank->thread_count++] = thread;
}

static uint64_t thread_cpu_ns(const struct rank *rank, pid_t tid) {
  char name[48], text[64];
  snprintf(name, sizeof name, "task/%d/schedstat", tid);
  read_process_file(rank->pid, name, text, sizeof text);
  return strtoull(text, NULL, 10);
}

static bool has_thread(const struct rank *rank, pid_t tid) {
  for (int i = 0; i < rank->thread_count; i++) {
    if (rank->threads[i].tid == tid) return true;
  }
  return false;
}

// Adds threads that do a good part of what the first one does.
static void add_workers(struct rank *rank) {
  DIR *tasks = fdopendir(openat(rank->folder, "task", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!tasks) return;
  uint64_t least_ns = WORKER_CPU_NS + thread_cpu_ns(rank, rank->pid) / 5;
  struct dirent *entry;
  for (int listed = 0; listed < MOST_THREADS_LISTED && rank->thread_count < MOST_THREADS &&
                       (entry = readdir(tasks));
       listed++) {
    pid_t tid = atoi(entry->d_name);
    if (tid > 0 && !has_thread(rank, tid) && thread_cpu_ns(rank, tid) >= least_ns) {
      add_thread(rank, tid);
    }
  }
  closedir(tasks);
}

static void book(struct rank *rank) {
  uint64_t now = monotonic_ns();
  for (int i = 0; i < rank->thread_count; i++) {
    take_running(&rank->threads[i].running,
                 (struct message){.pid = rank->pid, .thread = i, .ns = rank->period_ns});
  }
  tell_namer(&(struct message){.subject = WATCHED, .pid = rank->pid, .ns = now - rank->booked_ns},
             NULL);
  rank->booked_ns = now;
}

static void release(struct rank *rank) {
  book(rank);
  for (int i = 0; i < rank->thread_count; i++) {
    close_running(&rank->threads[i].running);
    close_sleeping(&rank->threads[i].sleeping);
  }
  close(rank->memory);
  close(rank->folder);
  tell_namer(&(struct message){.subject = PERIOD, .pid = rank->pid}, NULL);
  *rank = (struct rank){0};
}

static struct rank *entry_of(pid_t pid) {
  for (struct rank *rank = ranks; rank < ranks + MOST_WATCHED; rank++) {
    if (rank->pid == pid) return rank;
  }
  return NULL;
}

// Ranks of one period fall due together, so that they share a wake-up.
static void schedule(struct rank *rank, uint64_t now) {
  uint64_t stride_ns = rank->period_ns * (rank->looks_awake == LOOKS_AWAKE ? LONG_STRIDE : 1);
  rank->due_ns = (now / stride_ns + 1) * stride_ns;
  rank->wait_ns = rank->due_ns - now / rank->period_ns * rank->period_ns;
}

void watch_rank(pid_t pid, uint64_t period_ns) {
  if (pid <= 0) return;
  if (entry_of(pid)) release(entry_of(pid));
  struct rank *rank = entry_of(0);
  if (!rank || period_ns < SHORTEST_PERIOD_NS) return;
  char path[32];
  snprintf(path, sizeof path, "/proc/%d", pid);
  int folder = open(path, O_PATH | O_CLOEXEC);
  struct stat status;
  // The folder's own owner stays the user's even if the process has made itself unreadable.
  if (fstatat(folder, "mem", &status, 0) != 0 || status.st_uid != geteuid()) {
    close(folder);
    return;
  }
  *rank = (struct rank){.pid = pid,
                        .folder = folder,
                        .memory = openat(folder, "mem", O_RDONLY | O_CLOEXEC),
                        .period_ns = period_ns,
                        .booked_ns = monotonic_ns()};
  tell_namer(&(struct message){.subject = PERIOD, .pid = pid, .ns = period_ns}, NULL);
  add_thread(rank, pid);
  schedule(rank, rank->booked_ns);
}

static void look(struct rank *rank, uint64_t now) {
  if (rank->thread_count < MOST_THREADS && now - rank->searched_ns >= THREAD_SEARCH_NS) {
    rank->searched_ns = now;
    add_workers(rank);
  }
  rank->looks_awake += rank->looks_awake < LOOKS_AWAKE;
  for (int i = 0; i < rank->thread_count; i++) {
    struct message sample = {.pid = rank->pid, .thread = i, .ns = rank->period_ns};
    take_running(&rank->threads[i].running, sample);
    sample.ns = rank->wait_ns;
    enum wakefulness found = take_sleeping(&rank->threads[i].sleeping, rank->memory, sample);
    if (found == NOT_AWAKE) rank->looks_awake = 0;
    if (found == GONE && i == 0) {
      release(rank);
      return;
    }
  }
  schedule(rank, now);
}

int look_at_due_ranks(void) {
  uint64_t now = monotonic_ns(), next_ns = UINT64_MAX;
  for (struct rank *rank = ranks; rank < ranks + MOST_WATCHED; rank++) {
    if (rank->pid && rank->due_ns <= now) look(rank, now);
    if (rank->pid && rank->due_ns < next_ns) next_ns = rank->due_ns;
  }
  return next_ns == UINT64_MAX ? -1 : (int)((next_ns - now) / 1000000 + 1);
}

void book_watched_time(void) {
  for (struct rank *rank = ranks; rank < ranks + MOST_WATCHED; rank++) {
    if (rank->pid) book(rank);
  }
}
