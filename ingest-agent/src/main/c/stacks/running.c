#include "stacks/running.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "stacks/channel.h"

enum { SAMPLED_STACK_BYTES = 16384, RING_BYTES = 128 << 10, PROGRAM_COUNTER = -1 };

// For each register in the order of a sample, its number in DWARF.
#if defined(__x86_64__)
#define SAMPLED_REGISTERS UINT64_C(0xff01ff)
static const int DWARF_NUMBERS[] = {0, 3, 2,  1,  4,  5,  6,  7, PROGRAM_COUNTER,
                                    8, 9, 10, 11, 12, 13, 14, 15};
#else
#define SAMPLED_REGISTERS UINT64_C(0x1ffffffff)
static const int DWARF_NUMBERS[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                    11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                    22, 23, 24, 25, 26, 27, 28, 29, 30, 31, PROGRAM_COUNTER};
#endif
enum { SAMPLED_COUNT = sizeof DWARF_NUMBERS / sizeof *DWARF_NUMBERS };

struct perf_sample {
  struct perf_event_header header;
  uint64_t abi;
  uint64_t registers[SAMPLED_COUNT];
  uint64_t room;
  char stack[SAMPLED_STACK_BYTES];
  uint64_t stack_bytes;
};

static size_t mapped_bytes(void) { return RING_BYTES + (size_t)getpagesize(); }

static int open_event(pid_t tid, uint64_t period_ns, bool in_kernel_too) {
  struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                  .size = sizeof event,
                                  .config = PERF_COUNT_SW_CPU_CLOCK,
                                  .sample_period = period_ns,
                                  .sample_type = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
                                  .sample_regs_user = SAMPLED_REGISTERS,
                                  .sample_stack_user = SAMPLED_STACK_BYTES,
                                  .exclude_kernel = !in_kernel_too,
                                  .exclude_hv = true};
  return (int)syscall(SYS_perf_event_open, &event, tid, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

void open_running(struct running *running, pid_t tid, uint64_t period_ns) {
  int event = open_event(tid, period_ns, true);
  if (event < 0) event = open_event(tid, period_ns, false);
  bool gone = event < 0 && errno == ESRCH;
  void *ring = mmap(NULL, mapped_bytes(), PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);
  close(event);  // the mapping keeps it
  running->ring = ring == MAP_FAILED ? NULL : ring;
  if (!running->ring && !gone) tell_namer(&(struct message){.subject = LACKS_SAMPLES}, NULL);
}

void close_running(struct running *running) {
  if (running->ring) munmap(running->ring, mapped_bytes());
}

static void copy_out(const struct perf_event_mmap_page *ring, uint64_t from, void *to,
                     size_t bytes) {
  const char *data = (const char *)ring + ring->data_offset;
  size_t at = from % RING_BYTES, first = bytes < RING_BYTES - at ? bytes : RING_BYTES - at;
  memcpy(to, data + at, first);
  memcpy((char *)to + first, data, bytes - first);
}

static void pass_on(const struct perf_sample *taken, struct message sample) {
  bool in_kernel = (taken->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
  sample.subject = STACK;
  sample.state = in_kernel ? IN_KERNEL : RUNNING;
  sample.stack_bytes = (uint32_t)taken->stack_bytes;
  for (int i = 0; i < SAMPLED_COUNT; i++) {
    if (DWARF_NUMBERS[i] == PROGRAM_COUNTER) {
      sample.address = taken->registers[i];
    } else {
      sample.registers[DWARF_NUMBERS[i]] = taken->registers[i];
      sample.known_registers |= UINT32_C(1) << DWARF_NUMBERS[i];
    }
  }
  tell_namer(&sample, taken->stack);
}

void take_running(struct running *running, struct message sample) {
  static struct perf_sample taken;
  struct perf_event_mmap_page *ring = running->ring;
  if (!ring) return;
  uint64_t head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
  for (uint64_t at = ring->data_tail; at < head; at += taken.header.size) {
    copy_out(ring, at, &taken.header, sizeof taken.header);
    if (taken.header.type == PERF_RECORD_SAMPLE && taken.header.size == sizeof taken) {
      copy_out(ring, at, &taken, sizeof taken);
      pass_on(&taken, sample);
    }
  }
  __atomic_store_n(&ring->data_tail, head, __ATOMIC_RELEASE);
}
