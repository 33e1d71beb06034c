#include "probe/detours.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <string.h>

#if defined(__x86_64__)
enum { BOUND_AT_LOAD = R_X86_64_GLOB_DAT, BOUND_AT_CALL = R_X86_64_JUMP_SLOT };
#else
enum { BOUND_AT_LOAD = R_AARCH64_GLOB_DAT, BOUND_AT_CALL = R_AARCH64_JUMP_SLOT };
#endif

// The length of glibc's struct _IO_jump_t, which is part of its ABI.
enum { STDIO_TABLE_SLOTS = 21 };

static bool repoint(const struct object *object, void **slot, void *wrapper) {
  if (!set_writable(object, slot, true)) return false;
  PUBLISH(*slot, wrapper);
  set_writable(object, slot, false);
  return true;
}

static bool detour_stdio_table(void **table, const struct detour *list) {
  struct object library;
  if (!object_holding(table, &library)) return false;
  for (const struct detour *each = list; each->name; each++) {
    int slot = 0;
    while (slot < STDIO_TABLE_SLOTS && table[slot] != each->target) slot++;
    if (!each->target || slot == STDIO_TABLE_SLOTS) return false;
    if (!repoint(&library, &table[slot], each->wrapper)) return false;
  }
  return true;
}

bool detour_stdio(struct detour *list) {
  void *libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
  if (!libc) return false;
  for (struct detour *each = list; each->name; each++) each->target = dlsym(libc, each->name);
  bool done = detour_stdio_table(dlsym(libc, "_IO_file_jumps"), list) &&
              detour_stdio_table(dlsym(libc, "_IO_wfile_jumps"), list);
  dlclose(libc);
  return done;
}

void find_targets(struct detour *list) {
  // Before glibc 2.34 this has some of the functions. The rest are found behind it.
  void *libc = dlopen(LIBPTHREAD_SO, RTLD_LAZY | RTLD_NOLOAD);
  for (struct detour *each = list; each->name; each++) {
    each->target = dlsym(RTLD_DEFAULT, each->name);
    each->interposed = each->target != dlsym(libc, each->name);
    // A program at a fixed address that takes a function's address has a stub of that name.
    if (position_of(each->target) == 0) each->target = dlsym(RTLD_NEXT, each->name);
  }
  if (libc) dlclose(libc);
}

static const struct detour *detour_named(const struct detour *list, const char *name) {
  for (; list->name; list++) {
    if (*list->name == *name && strcmp(list->name, name) == 0) return list;
  }
  return NULL;
}

static void detour_table(const struct detour *list, const struct object *object, ElfW(Sxword) table,
                         ElfW(Sxword) size, size_t first) {
  const ElfW(Rela) *relocations = dynamic_table(object, table);
  const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
  const char *names = dynamic_table(object, DT_STRTAB);
  size_t count = dynamic_entry(object, size) / sizeof *relocations;
  for (size_t i = first; i < count; i++) {
    word type = ELF64_R_TYPE(relocations[i].r_info);
    if (type != BOUND_AT_LOAD && type != BOUND_AT_CALL) continue;
    const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
    if (symbol->st_shndx != SHN_UNDEF) continue;
    const struct detour *detour = detour_named(list, names + symbol->st_name);
    if (!detour) continue;
    void **slot = (void **)(object->image.dlpi_addr + relocations[i].r_offset);
    // Until its first use, the slot of a call leads back into its own object. One that was opened
    // with RTLD_DEEPBIND would then pass another tool by.
    bool unbound = type == BOUND_AT_CALL && object_holds(object, *slot);
    bool certain = object->position < first_late_position || !detour->interposed;
    if (unbound ? certain : *slot == detour->target) repoint(object, slot, detour->wrapper);
  }
}

void detour_object(const struct detour *list, const struct object *object) {
  // The wrappers call on through the probe's own slots, and another tool's through its own.
  for (const struct detour *each = list; each->name; each++) {
    if (object_holds(object, each->wrapper) || object_holds(object, each->target)) return;
  }
  detour_table(list, object, DT_RELA, DT_RELASZ, dynamic_entry(object, DT_RELACOUNT));
  detour_table(list, object, DT_JMPREL, DT_PLTRELSZ, 0);
}

struct detour_walk {
  const struct detour *list;
  unsigned long long loads;
  int position;
};

static int count_loads(struct dl_phdr_info *image, size_t size, void *data) {
  (void)size;
  ((struct detour_walk *)data)->loads = image->dlpi_adds;
  return 1;
}

// No object comes or goes during a walk.
static int detour_unless_loading(struct dl_phdr_info *image, size_t size, void *data) {
  (void)size;
  struct detour_walk *walk = data;
  if (image->dlpi_adds != walk->loads) return 1;
  detour_object(walk->list, &(struct object){walk->position++, *image});
  return 0;
}

// An object is listed before it is relocated. dladdr waits for a dlopen that another thread has
// begun, and the count shows whether one has begun since.
void detour_loaded_objects(const struct detour *list) {
  enum { MOST_WALKS = 16 };
  for (int i = 0; i < MOST_WALKS; i++) {
    struct detour_walk walk = {.list = list};
    dl_iterate_phdr(count_loads, &walk);
    dladdr(list, &(Dl_info){0});
    if (!dl_iterate_phdr(detour_unless_loading, &walk)) return;
  }
}
