#include "stacks/namer.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "stacks/python.h"
#include "stacks/unwinder.h"

enum {
  MOST_SAMPLES = 2048,
  // Well within what the agent accepts.
  ANSWER_BYTES = 512 << 10,
  // A file system that hangs, or a file that is made to, ends this process and no more.
  PATIENCE_SECONDS = 20,
  // What taking a sample costs the rank itself.
  INTERRUPT_NS = 20000,
};

static const char *const STATES[] = {"running", "kernel", "file",   "lock",
                                     "memory",  "sleep",  "stopped"};

// Names are looked up only when an answer is due, so that debug information need not stay loaded.
struct sample {
  enum subject subject;
  pid_t pid;
  int thread;
  enum state state;
  uint64_t number;
  struct frames frames;
};

static struct sample samples[MOST_SAMPLES];
static size_t sample_count;
static uint64_t interrupts;
static bool lacks_samples, lacks_sleepers;

static void keep_stack(const struct message *message, const char *stack) {
  interrupts += message->state <= IN_KERNEL;
  if (sample_count == MOST_SAMPLES) return;
  struct sample *sample = &samples[sample_count++];
  *sample = (struct sample){.subject = STACK,
                            .pid = message->pid,
                            .thread = message->thread,
                            .state = message->state,
                            .number = message->ns};
  unwind(message, stack, &sample->frames);
  for (int i = 0; i < sample->frames.count; i++) {
    if (is_interpreter(sample->frames.places[i])) {
      note_python(message->pid);
      break;
    }
  }
}

static void keep_site(const struct message *message) {
  struct place *place = place_in(message->pid, message->address - 1);
  if (!place || sample_count == MOST_SAMPLES) return;
  samples[sample_count++] = (struct sample){
      .subject = SITE, .pid = message->pid, .number = message->address, .frames = {1, {place}}};
}

static int print_sample(const struct sample *sample) {
  int bytes = 0;
  for (int i = 0; i < sample->frames.count; i++) bytes += introduce(sample->frames.places[i]);
  if (sample->subject == SITE) {
    bytes += printf("site\t%d\t%" PRIx64, sample->pid, sample->number);
  } else {
    bytes += printf("stack\t%d\t%d\t%s\t%" PRIu64, sample->pid, sample->thread,
                    STATES[sample->state], sample->number);
  }
  for (int i = 0; i < sample->frames.count; i++) {
    bytes += printf("\t%u", id_of(sample->frames.places[i]));
  }
  return bytes + printf("\n");
}

static uint64_t cpu_ns(int who) {
  struct rusage used;
  getrusage(who, &used);
  return (uint64_t)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000000 +
         (uint64_t)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) * 1000;
}

static void answer(uint64_t sampler_ns) {
  int bytes = 0;
  for (size_t i = 0; i < sample_count && bytes < ANSWER_BYTES; i++) {
    bytes += print_sample(&samples[i]);
  }
  sample_count = 0;
  end_answer();
  print_python();
  if (lacks_samples) puts("lacks\tsamples");
  if (lacks_sleepers) puts("lacks\tsleepers");
  printf("end\t%" PRIu64 "\n",
         sampler_ns + cpu_ns(RUSAGE_SELF) + cpu_ns(RUSAGE_CHILDREN) + interrupts * INTERRUPT_NS);
  fflush(stdout);
}

static void handle(const struct message *message, const char *stack) {
  switch (message->subject) {
    case STACK:
      keep_stack(message, stack);
      break;
    case WATCHED:
      printf("watched\t%d\t%" PRIu64 "\n", message->pid, message->ns);
      break;
    case PERIOD:
      pace_python(message->pid, message->ns);
      break;
    case SITE:
      keep_site(message);
      break;
    case LACKS_SAMPLES:
      lacks_samples = true;
      break;
    case LACKS_SLEEPERS:
      lacks_sleepers = true;
      break;
    case REPORT:
      answer(message->ns);
      break;
  }
}

int run_namer(void) {
  static char stack[MOST_STACK_BYTES], input[1 << 16], output[1 << 16];
  setvbuf(stdin, input, _IOFBF, sizeof input);
  setvbuf(stdout, output, _IOFBF, sizeof output);
  unsetenv("DEBUGINFOD_URLS");  // elfutils would download debug files
  signal(SIGINT, SIG_DFL);      // a py-spy that inherits its being ignored misses one sent early
  elf_version(EV_CURRENT);
  for (struct message message; fread(&message, sizeof message, 1, stdin) == 1;) {
    if (fread(stack, 1, message.stack_bytes, stdin) != message.stack_bytes) break;
    alarm(PATIENCE_SECONDS);
    handle(&message, stack);
    alarm(0);
  }
  return 0;
}
