// A program built for several versions of MPI, as mpi4py is, refers weakly to the newer functions
// and falls back where the reference is NULL. The probe exports them all, so with an older MPI the
// program would call one that leads nowhere. The loader cannot export on a condition; instead, its
// binding is undone here, when the program starts and when it asks about MPI or starts it.
#include "probe/weak_references.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "probe/symbols.h"

#if defined(__x86_64__)
#define ADDRESS_RELOCATION R_X86_64_GLOB_DAT
#else
#define ADDRESS_RELOCATION R_AARCH64_GLOB_DAT
#endif

enum { MOST_REFERENCES = 1024 };

struct reference {
  const char *name;
  void **slot;
  bool read_only;
};

struct scan {
  unsigned long long libraries_loaded;
  size_t count;
  struct reference found[MOST_REFERENCES];
};

static const ElfW(Phdr) * segment_of(const struct dl_phdr_info *library, ElfW(Word) type) {
  for (size_t i = 0; i < library->dlpi_phnum; i++) {
    if (library->dlpi_phdr[i].p_type == type) return &library->dlpi_phdr[i];
  }
  return NULL;
}

static word dynamic_entry(const struct dl_phdr_info *library, ElfW(Sxword) tag) {
  const ElfW(Phdr) *segment = segment_of(library, PT_DYNAMIC);
  if (!segment) return 0;
  const ElfW(Dyn) *entry = (const void *)(library->dlpi_addr + segment->p_vaddr);
  while (entry->d_tag != DT_NULL && entry->d_tag != tag) entry++;
  return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

// The loader has made these addresses absolute, unless it could not write to them.
static const void *dynamic_table(const struct dl_phdr_info *library, ElfW(Sxword) tag) {
  word address = dynamic_entry(library, tag);
  return (const void *)(address < library->dlpi_addr ? address + library->dlpi_addr : address);
}

static word page_of(word address) { return address & -(word)getpagesize(); }

static bool is_read_only(const struct dl_phdr_info *library, word address) {
  const ElfW(Phdr) *segment = segment_of(library, PT_GNU_RELRO);
  if (!segment) return false;
  word start = library->dlpi_addr + segment->p_vaddr;
  return address >= page_of(start) && address < page_of(start + segment->p_memsz);
}

static int scan_library(struct dl_phdr_info *library, size_t size, void *data) {
  (void)size;
  struct scan *scan = data;
  const ElfW(Rela) *relocations = dynamic_table(library, DT_RELA);
  const ElfW(Sym) *symbols = dynamic_table(library, DT_SYMTAB);
  const char *names = dynamic_table(library, DT_STRTAB);
  size_t count = dynamic_entry(library, DT_RELASZ) / sizeof *relocations;
  // The first DT_RELACOUNT, which are nearly all, name no symbol.
  for (size_t i = dynamic_entry(library, DT_RELACOUNT); i < count; i++) {
    if (ELF64_R_TYPE(relocations[i].r_info) != ADDRESS_RELOCATION) continue;
    const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
    if (ELF64_ST_BIND(symbol->st_info) != STB_WEAK || symbol->st_shndx != SHN_UNDEF) continue;
    const char *name = names + symbol->st_name;
    if (strncmp(name + (*name == 'P'), "MPI_", 4) != 0 || scan->count == MOST_REFERENCES) continue;
    word slot = library->dlpi_addr + relocations[i].r_offset;
    scan->found[scan->count++] =
        (struct reference){name, (void **)slot, is_read_only(library, slot)};
  }
  return 0;
}

static int count_libraries(struct dl_phdr_info *library, size_t size, void *count) {
  (void)size;
  *(unsigned long long *)count = library->dlpi_adds;
  return 1;
}

static void clear(const struct reference *reference) {
  void *page = (void *)page_of((word)reference->slot);
  if (reference->read_only && mprotect(page, 1, PROT_READ | PROT_WRITE) != 0) return;
  *reference->slot = NULL;
  if (reference->read_only) mprotect(page, 1, PROT_READ);
}

void clear_false_references(void) {
  static struct scan scan;
  static bool busy;
  if (__atomic_exchange_n(&busy, true, __ATOMIC_ACQUIRE)) return;
  unsigned long long loaded = 0;
  dl_iterate_phdr(count_libraries, &loaded);
  if (loaded != scan.libraries_loaded) {
    scan.libraries_loaded = loaded;
    scan.count = 0;
    dl_iterate_phdr(scan_library, &scan);
    for (const struct reference *each = scan.found; each < scan.found + scan.count; each++) {
      if (is_in_probe(*each->slot) && !find_in_known_mpi(each->name)) clear(each);
    }
  }
  PUBLISH(busy, false);
}
