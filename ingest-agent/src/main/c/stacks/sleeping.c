#include "stacks/sleeping.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "stacks/channel.h"

enum { TEXT_BYTES = 256, NO_SYSTEM_CALL = -1 };

void open_sleeping(struct sleeping *sleeping, int folder) {
  sleeping->system_call = openat(folder, "syscall", O_RDONLY | O_CLOEXEC);
  sleeping->status = openat(folder, "stat", O_RDONLY | O_CLOEXEC);
}

void close_sleeping(struct sleeping *sleeping) {
  close(sleeping->system_call);
  close(sleeping->status);
}

static bool read_text(int file, char text[TEXT_BYTES]) {
  ssize_t length = pread(file, text, TEXT_BYTES - 1, 0);
  text[length > 0 ? length : 0] = '\0';
  return length > 0;
}

// As in proc_pid_stat(5); X if the thread has gone.
static char state_letter(const struct sleeping *sleeping) {
  char text[TEXT_BYTES];
  const char *name_end = read_text(sleeping->status, text) ? strrchr(text, ')') : NULL;
  return name_end && name_end[1] ? name_end[2] : 'X';
}

static enum state waiting_in(long system_call, char letter) {
  if (letter == 'T' || letter == 't') return STOPPED;
  switch (system_call) {
    case NO_SYSTEM_CALL:  // a page fault
    case SYS_mmap:
    case SYS_munmap:
    case SYS_mremap:
    case SYS_mprotect:
    case SYS_madvise:
    case SYS_brk:
      return ON_MEMORY;
    case SYS_futex:
    case SYS_flock:
    case SYS_fcntl:
    case SYS_semop:
    case SYS_semtimedop:
      return ON_LOCK;
    case SYS_read:
    case SYS_readv:
    case SYS_pread64:
    case SYS_write:
    case SYS_writev:
    case SYS_pwrite64:
    case SYS_openat:
    case SYS_close:
    case SYS_fsync:
    case SYS_fdatasync:
    case SYS_newfstatat:
    case SYS_statx:
      return ON_FILE;
    default:
      return letter == 'D' ? ON_FILE : ASLEEP;
  }
}

enum wakefulness take_sleeping(const struct sleeping *sleeping, int memory, struct message sample) {
  static char stack[MOST_STACK_BYTES];
  char call[TEXT_BYTES], again[TEXT_BYTES];
  bool readable = read_text(sleeping->system_call, call);
  if (strncmp(call, "running", strlen("running")) == 0) return AWAKE;
  char letter = state_letter(sleeping);
  if (letter == 'X' || letter == 'Z') return GONE;
  if (!readable) {
    if (letter != 'R') tell_namer(&(struct message){.subject = LACKS_SLEEPERS}, NULL);
    return NOT_AWAKE;
  }
  // The line ends with the stack pointer and the program counter.
  char *last = strrchr(call, ' '),
       *before = last ? memrchr(call, ' ', (size_t)(last - call)) : NULL;
  if (!before) return NOT_AWAKE;
  sample.subject = STACK;
  sample.state = waiting_in(strtol(call, NULL, 10), letter);
  sample.address = strtoull(last, NULL, 16);
  sample.registers[STACK_POINTER] = strtoull(before, NULL, 16);
  sample.known_registers = UINT32_C(1) << STACK_POINTER;
  ssize_t bytes = pread(memory, stack, sizeof stack, (off_t)sample.registers[STACK_POINTER]);
  sample.stack_bytes = bytes > 0 ? (uint32_t)bytes : 0;
  // The stack of a thread that has woken meanwhile is torn.
  if (read_text(sleeping->system_call, again) && strcmp(call, again) == 0)
    tell_namer(&sample, stack);
  return NOT_AWAKE;
}
