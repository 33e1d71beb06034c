#include "stacks/unwinder.h"

#include <string.h>

#include "common/process.h"

static const uint64_t FRESH_MAPS_NS = 5000000000;
static const uint64_t LARGEST_FRAME_BYTES = 8 << 20;

// What one process had mapped when it was last read.
struct process {
  pid_t pid;
  Dwfl *maps;
  uint64_t read_ns, used_ns;
};

static struct process processes[MOST_WATCHED];

// libdw's callbacks work on this.
static struct {
  struct message sample;
  const char *stack;
  uint64_t highest_read;
  struct frames *frames;
} current;

static int find_elf(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                    char **path, Elf **elf) {
  (void)module, (void)base, (void)path;
  *data = open_binary(current.sample.pid, name);
  *elf = read_binary(*data);
  return -1;
}

// Unwinding needs only .eh_frame, which even a stripped file has.
static int no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                         const char *path, const char *link, GElf_Word checksum, char **found) {
  (void)module, (void)data, (void)name, (void)base, (void)path, (void)link, (void)checksum;
  (void)found;
  return -1;
}

static pid_t next_thread(Dwfl *maps, void *data, void **thread) {
  (void)maps, (void)data, (void)thread;
  return 0;
}

static bool get_thread(Dwfl *maps, pid_t tid, void *data, void **thread) {
  (void)maps, (void)tid, (void)data, (void)thread;
  return true;
}

static bool stack_word(uint64_t address, Dwarf_Word *word) {
  uint64_t at = address - current.sample.registers[STACK_POINTER];
  if (at >= current.sample.stack_bytes || current.sample.stack_bytes - at < sizeof *word) {
    return false;
  }
  memcpy(word, current.stack + at, sizeof *word);
  return true;
}

static bool read_memory(Dwfl *maps, Dwarf_Addr address, Dwarf_Word *word, void *data) {
  (void)maps, (void)data;
  if (!stack_word(address, word)) return false;
  if (address > current.highest_read) current.highest_read = address;
  return true;
}

static bool set_registers(Dwfl_Thread *thread, void *data) {
  (void)data;
  for (int number = 0; number < REGISTERS; number++) {
    if (current.sample.known_registers >> number & 1) {
      dwfl_thread_state_registers(thread, number, 1, &current.sample.registers[number]);
    }
  }
  dwfl_thread_state_register_pc(thread, current.sample.address);
  return true;
}

static Dwfl_Module *module_at(Dwfl *maps, uint64_t address) {
  Dwfl_Module *module = maps ? dwfl_addrmodule(maps, address) : NULL;
  Dwarf_Addr start, end;
  if (!module) return NULL;
  dwfl_module_info(module, NULL, &start, &end, NULL, NULL, NULL, NULL);
  return address >= start && address < end ? module : NULL;
}

static Dwfl *read_maps(pid_t pid) {
  static const Dwfl_Callbacks FILES = {.find_elf = find_elf, .find_debuginfo = no_debug_file};
  static const Dwfl_Thread_Callbacks THREAD = {.next_thread = next_thread,
                                               .get_thread = get_thread,
                                               .memory_read = read_memory,
                                               .set_initial_registers = set_registers};
  static Elf *architecture;
  if (!architecture) architecture = read_binary(open_binary(pid, "[vdso]"));
  Dwfl *maps = dwfl_begin(&FILES);
  if (maps && dwfl_linux_proc_report(maps, pid) == 0 && dwfl_report_end(maps, NULL, NULL) == 0 &&
      dwfl_attach_state(maps, architecture, pid, &THREAD, NULL)) {
    return maps;
  }
  dwfl_end(maps);
  return NULL;
}

static struct process *process_of(pid_t pid) {
  struct process *found = processes;
  for (struct process *each = processes; each < processes + MOST_WATCHED; each++) {
    if (found->pid != pid && (each->pid == pid || each->used_ns < found->used_ns)) found = each;
  }
  if (found->pid != pid) {
    dwfl_end(found->maps);
    *found = (struct process){.pid = pid};
  }
  found->used_ns = monotonic_ns();
  return found;
}

// The process may have loaded a library since. Returns whether that has mapped the address.
static bool refresh(struct process *process, uint64_t address) {
  if (process->read_ns && process->used_ns - process->read_ns < FRESH_MAPS_NS) return false;
  process->read_ns = process->used_ns;
  Dwfl *maps = read_maps(process->pid);
  bool helps = module_at(maps, address) != NULL;
  dwfl_end(helps ? process->maps : maps);
  if (helps) process->maps = maps;
  return helps;
}

static struct place *place_of(Dwfl_Module *module, uint64_t address) {
  Dwarf_Addr bias, start;
  void **binary;
  bool readable = dwfl_module_getelf(module, &bias) != NULL;
  dwfl_module_info(module, &binary, &start, NULL, NULL, NULL, NULL, NULL);
  return *binary ? place_at(*binary, address - (readable ? bias : start)) : NULL;
}

struct place *place_in(pid_t pid, uint64_t address) {
  current.sample.pid = pid;
  struct process *process = process_of(pid);
  if (!module_at(process->maps, address) && !refresh(process, address)) return NULL;
  return place_of(module_at(process->maps, address), address);
}

static int visit_frame(Dwfl_Frame *frame, void *data) {
  uint64_t *unmapped = data;
  struct frames *frames = current.frames;
  Dwarf_Addr address;
  bool interrupted;
  if (!dwfl_frame_pc(frame, &address, &interrupted) || (interrupted && frames->count > 0)) {
    return DWARF_CB_ABORT;
  }
  address -= !interrupted;  // a return address belongs to the line after the call
  Dwfl_Module *module = module_at(dwfl_thread_dwfl(dwfl_frame_thread(frame)), address);
  struct place *place = module ? place_of(module, address) : NULL;
  if (!module) *unmapped = address;
  if (place) frames->places[frames->count++] = place;
  return place && frames->count < MOST_FRAMES ? DWARF_CB_OK : DWARF_CB_ABORT;
}

// Returns the address at which it left the known files, or 0.
static uint64_t walk(const struct process *process, struct frames *frames) {
  uint64_t unmapped = 0;
  frames->count = 0;
  current.frames = frames;
  current.highest_read = current.sample.registers[STACK_POINTER] - sizeof(Dwarf_Word);
  if (!process->maps) return current.sample.address;
  dwfl_getthread_frames(process->maps, process->pid, visit_frame, &unmapped);
  return unmapped;
}

// A sleeper's frame pointer is unknown unless a callee has saved it. Where unwinding stops for want
// of it, the next thing on the stack that looks like a frame record is taken for its own.
static void guess_frame_pointer(const struct process *process, struct frames *frames) {
  Dwarf_Word outer, caller;
  uint64_t at = current.highest_read + sizeof outer;
  for (; stack_word(at, &outer) && stack_word(at + sizeof outer, &caller); at += sizeof outer) {
    bool chained = outer > at && outer - at < LARGEST_FRAME_BYTES && outer % 16 == 0;
    if (chained && at % 16 == 0 && module_at(process->maps, caller)) {
      current.sample.registers[FRAME_POINTER] = at;
      current.sample.known_registers |= UINT32_C(1) << FRAME_POINTER;
      struct frames longer;
      walk(process, &longer);
      if (longer.count > frames->count + 1) *frames = longer;
      return;
    }
  }
}

void unwind(const struct message *sample, const char *stack, struct frames *frames) {
  current.sample = *sample;
  current.stack = stack;
  struct process *process = process_of(sample->pid);
  uint64_t unmapped = walk(process, frames);
  if (unmapped && refresh(process, unmapped)) walk(process, frames);
  if (!(sample->known_registers >> FRAME_POINTER & 1)) guess_frame_pointer(process, frames);
}
