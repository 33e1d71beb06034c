#include "probe/references.h"

#include <dlfcn.h>
#include <string.h>

#include "probe/exports.h"
#include "probe/symbols.h"

#if defined(__x86_64__)
enum { FOR_ADDRESS = R_X86_64_GLOB_DAT, FOR_DATA = R_X86_64_64, FOR_CALL = R_X86_64_JUMP_SLOT };
#else
enum {
  FOR_ADDRESS = R_AARCH64_GLOB_DAT,
  FOR_DATA = R_AARCH64_ABS64,
  FOR_CALL = R_AARCH64_JUMP_SLOT
};
#endif

struct scan {
  const struct object *object;
  bool corrects;
  void *scope;  // of a late object, from its first reference to MPI on
  bool found_false;
};

static bool open_scope(struct scan *scan) {
  if (scan->scope) return true;
  // Opening a library that was only needed would run its constructors out of turn.
  scan->scope = dlopen(opened_with(*scan->object).image.dlpi_name, RTLD_LAZY | RTLD_NOLOAD);
  if (scan->scope && serve_if_first(scan->scope)) withdraw_exports_missing_from(scan->scope);
  return scan->scope != NULL;
}

// Until its first use, the slot of a call leads back into its own object.
static bool will_lead_to_probe(const struct object *object, const char *name, void *const *slot) {
  if (position_of(*slot) != object->position) return false;
  void *everything = dlopen(NULL, RTLD_LAZY);
  bool ours = is_in_probe(dlsym(everything, name));
  dlclose(everything);
  return ours;
}

static void examine(struct scan *scan, const ElfW(Rela) * relocation, const char *name, bool weak) {
  const struct object *object = scan->object;
  if (object->position >= first_late_position && !open_scope(scan)) return;
  void **slot = (void **)(object->image.dlpi_addr + relocation->r_offset);
  bool is_call = ELF64_R_TYPE(relocation->r_info) == FOR_CALL;
  if (!is_call && !is_in_probe(*slot)) return;
  void *target = find_without_probe(scan->scope, name);
  if (target ? passes_on_to(name, target) : !weak || is_call) return;
  if (!is_in_probe(*slot) && !will_lead_to_probe(object, name, slot)) return;
  scan->found_false = true;
  if (!scan->corrects || !set_writable(object, slot, true)) return;
  *slot = target;
  set_writable(object, slot, false);
}

// Returns whether it looked anything up.
static bool scan_table(struct scan *scan, ElfW(Sxword) table, ElfW(Sxword) size, size_t first) {
  const struct object *object = scan->object;
  const ElfW(Rela) *relocations = dynamic_table(object, table);
  const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
  const char *names = dynamic_table(object, DT_STRTAB);
  size_t count = dynamic_entry(object, size) / sizeof *relocations;
  bool late = object->position >= first_late_position, looked = false;
  for (size_t i = first; i < count; i++) {
    word type = ELF64_R_TYPE(relocations[i].r_info);
    if (type != FOR_ADDRESS && type != FOR_DATA && type != FOR_CALL) continue;
    const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
    bool weak = ELF64_ST_BIND(symbol->st_info) == STB_WEAK && symbol->st_shndx == SHN_UNDEF;
    if (!weak && !late) continue;
    const char *name = names + symbol->st_name;
    if (!is_mpi_name(name) || strcmp(name, MARK_OF_MPI) == 0) continue;
    examine(scan, &relocations[i], name, weak);
    looked = true;
  }
  return looked;
}

static bool scan_object(const struct object *object, bool corrects) {
  struct scan scan = {.object = object, .corrects = corrects};
  // The first DT_RELACOUNT, which are nearly all, name no symbol.
  bool looked = scan_table(&scan, DT_RELA, DT_RELASZ, dynamic_entry(object, DT_RELACOUNT));
  if (object->position >= first_late_position) {
    looked |= scan_table(&scan, DT_JMPREL, DT_PLTRELSZ, 0);
  }
  if (scan.scope) dlclose(scan.scope);
  if (looked) dlerror();
  return scan.found_false;
}

bool has_false_references(const struct object *object) { return scan_object(object, false); }

void correct_references(const struct object *object) { scan_object(object, true); }
