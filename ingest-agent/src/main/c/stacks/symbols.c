#include "stacks/symbols.h"

#include <dwarf.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "stacks/scopes.h"

enum { FIELD_BYTES = 400 };

char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

struct symbol {
  uint64_t start, end;
  const char *name;
  Dwarf_Off entry;  // its function in the debug information, once that has been found
};

// libdw searches a symbol table from end to end for each address, so this one is sorted.
struct symbols {
  Dwfl *session;
  Dwfl_Module *module;
  size_t count;
  struct symbol sorted[];
};

void print_field(FILE *to, const char *text) {
  fputc('\t', to);
  for (int i = 0; text && text[i] && i < FIELD_BYTES; i++) {
    fputc((unsigned char)text[i] < ' ' ? ' ' : text[i], to);
  }
}

// The C library's debug file takes longer to read than most applications'.
static int find_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                           const char *path, const char *link, GElf_Word checksum, char **found) {
  const struct binary *binary = *data;
  return binary->kind == APPLICATION
             ? dwfl_standard_find_debuginfo(module, data, name, base, path, link, checksum, found)
             : -1;
}

// Of aliases, the shortest name comes last and so is found.
static int by_start(const void *one, const void *other) {
  const struct symbol *a = one, *b = other;
  if (a->start != b->start) return a->start < b->start ? -1 : 1;
  return (int)strlen(b->name) - (int)strlen(a->name);
}

static struct symbols *load_symbols(struct binary *binary) {
  static const Dwfl_Callbacks FILES = {.find_debuginfo = find_debug_file};
  Dwfl *session = dwfl_begin(&FILES);
  int file = fcntl(binary->file, F_DUPFD_CLOEXEC, 0);
  Dwfl_Module *module =
      file < 0 ? NULL : dwfl_report_elf(session, binary->name, binary->path, file, 0, true);
  dwfl_report_end(session, NULL, NULL);
  int count = 0;
  if (module) {
    void **data;
    dwfl_module_info(module, &data, NULL, NULL, NULL, NULL, NULL, NULL);
    *data = binary;
    count = dwfl_module_getsymtab(module);
  } else {
    close(file);
  }
  struct symbols *symbols =
      malloc(sizeof *symbols + (size_t)(count > 0 ? count : 0) * sizeof *symbols->sorted);
  if (!symbols) abort();
  *symbols = (struct symbols){.session = session, .module = module};
  for (int i = 0; i < count; i++) {
    GElf_Sym symbol;
    GElf_Addr start;
    const char *name = dwfl_module_getsym_info(module, i, &symbol, &start, NULL, NULL, NULL);
    if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0) {
      symbols->sorted[symbols->count++] = (struct symbol){start, start + symbol.st_size, name, 0};
    }
  }
  qsort(symbols->sorted, symbols->count, sizeof *symbols->sorted, by_start);
  return symbols;
}

void unload_symbols(struct binary *binary) {
  if (binary->symbols) dwfl_end(binary->symbols->session);
  free(binary->symbols);
  binary->symbols = NULL;
}

static struct symbol *symbol_at(struct symbols *symbols, uint64_t offset) {
  size_t low = 0, high = symbols->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (symbols->sorted[middle].start <= offset) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low > 0 && offset < symbols->sorted[low - 1].end ? &symbols->sorted[low - 1] : NULL;
}

// A stripped file still lists where its functions start, in .eh_frame_hdr.
static uint64_t unnamed_start(Dwfl_Module *module, uint64_t offset) {
  static const unsigned char USUAL_ENCODING[] = {
      1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4, DW_EH_PE_datarel | DW_EH_PE_sdata4};
  enum { TABLE = 12, ROW_BYTES = 8 };
  Dwarf_Addr bias;
  size_t file_bytes;
  Elf *elf = module ? dwfl_module_getelf(module, &bias) : NULL;
  const char *image = elf ? elf_rawfile(elf, &file_bytes) : NULL;
  GElf_Phdr part;
  for (int i = 0; image && gelf_getphdr(elf, i, &part); i++) {
    if (part.p_type != PT_GNU_EH_FRAME || part.p_offset > file_bytes || part.p_filesz < TABLE ||
        part.p_filesz > file_bytes - part.p_offset ||
        memcmp(image + part.p_offset, USUAL_ENCODING, sizeof USUAL_ENCODING) != 0) {
      continue;
    }
    uint64_t start = offset;
    for (size_t low = 0, high = (part.p_filesz - TABLE) / ROW_BYTES; low < high;) {
      size_t middle = (low + high) / 2;
      int32_t relative;
      memcpy(&relative, image + part.p_offset + TABLE + middle * ROW_BYTES, sizeof relative);
      if (part.p_vaddr + (uint64_t)relative <= offset) {
        start = part.p_vaddr + (uint64_t)relative;
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return start;
  }
  return offset;
}

static void print_scope(FILE *to, const struct scope *scope) {
  bool mangled = scope->function && strncmp(scope->function, "_Z", 2) == 0;
  char *plain = mangled ? __cxa_demangle(scope->function, NULL, NULL, NULL) : NULL;
  print_field(to, plain ? plain : scope->function);
  print_field(to, scope->file);
  fprintf(to, "\t%.0d", scope->line);
  free(plain);
}

void describe(FILE *to, struct binary *binary, uint64_t offset) {
  struct symbol *symbol = NULL;
  uint64_t start = offset;
  if (binary->kind != MPI) {
    if (!binary->symbols) binary->symbols = load_symbols(binary);
    symbol = symbol_at(binary->symbols, offset);
    start = symbol ? symbol->start : unnamed_start(binary->symbols->module, offset);
  }
  fprintf(to, "\t%" PRIx64 "\t%" PRIx64, start, offset);
  if (!symbol) return;
  struct scope scopes[MOST_SCOPES] = {0};
  int count = binary->kind == APPLICATION
                  ? find_scopes(binary->symbols->module, offset, &symbol->entry, scopes)
                  : 1;
  scopes[count - 1].function = symbol->name;
  for (int i = 0; i < count; i++) print_scope(to, &scopes[i]);
}
