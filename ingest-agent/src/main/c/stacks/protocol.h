// laggard-stacks tells the agent where one job's ranks are in their code. It is two processes. The
// sampler copies registers and stacks, which may take privileges, and parses none of them. The
// namer unwinds and names them as the job's owner, with no privilege.
//
// The agent writes lines to standard input:
//   owner UID PID     first and once: whose job it is, and one of its processes
//   watch PID MICROS  sample this process so often; 0 stops
//   site PID ADDRESS  name this return address
//   report            answer with all since the last report
//
// An answer is lines whose fields are parted by tabs. Addresses are hexadecimal.
//   place ID KIND LIBRARY START OFFSET [FUNCTION FILE LINE]...
//       An address, before its first use in this answer. KIND is application, runtime, python or
//       mpi. START is its function's offset. Inlined functions come first; unknown fields are
//       empty.
//   watched PID NANOS
//   stack PID THREAD STATE NANOS ID...   innermost first; thread 0 is the process's first
//   site PID ADDRESS ID
//   python PID COUNT IN_MPI [FUNCTION FILE LINE]...   a stack that py-spy saw so often
//   lacks WHAT        samples, sleepers or py_spy
//   end CPU_NANOS     what all this has cost since the start
#ifndef LAGGARD_PROTOCOL_H
#define LAGGARD_PROTOCOL_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum {
  MOST_WATCHED = 32,
  REGISTERS = 32,
  MOST_STACK_BYTES = 65536,
};

// By their numbers in DWARF.
#if defined(__x86_64__)
enum { FRAME_POINTER = 6, STACK_POINTER = 7 };
#else
enum { FRAME_POINTER = 29, STACK_POINTER = 31 };
#endif

enum state { RUNNING, IN_KERNEL, ON_FILE, ON_LOCK, ON_MEMORY, ASLEEP, STOPPED };

enum subject { STACK, WATCHED, PERIOD, SITE, LACKS_SAMPLES, LACKS_SLEEPERS, REPORT };

// From the sampler to the namer, followed by `stack_bytes` from the stack pointer up.
struct message {
  enum subject subject;
  pid_t pid;
  int thread;
  enum state state;
  uint64_t ns;
  uint64_t address;
  uint64_t registers[REGISTERS];
  uint32_t known_registers;  // a bit for each
  uint32_t stack_bytes;
};

#endif
