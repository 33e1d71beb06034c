// dwarf_getscopes of elfutils 0.188 finds nothing inside a Fortran module, a contained procedure or
// an OpenMP region, so the entries are searched here.
#include "stacks/scopes.h"

#include <dwarf.h>
#include <stdbool.h>

enum { DEEPEST_NESTING = 64 };

static bool find_unit(Dwfl_Module *module, Dwarf *debug, uint64_t offset, uint64_t address,
                      Dwarf_Die *unit) {
  Dwarf_Addr bias;
  Dwarf_Die *listed = dwfl_module_addrdie(module, offset, &bias);
  if (listed && dwarf_haspc(listed, address) > 0) {
    *unit = *listed;
    return true;
  }
  // Clang writes no index of addresses.
  for (Dwarf_CU *each = NULL; dwarf_get_units(debug, each, &each, NULL, NULL, unit, NULL) == 0;) {
    if (dwarf_haspc(unit, address) > 0) return true;
  }
  return false;
}

static bool find_function(Dwarf_Die *parent, uint64_t address, int depth, Dwarf_Die *found) {
  Dwarf_Die child;
  if (depth == DEEPEST_NESTING || dwarf_child(parent, &child) != 0) return false;
  do {
    int tag = dwarf_tag(&child);
    if (tag == DW_TAG_subprogram && dwarf_haspc(&child, address) > 0) {
      *found = child;
      return true;
    }
    bool holds_functions = tag == DW_TAG_subprogram || tag == DW_TAG_module ||
                           tag == DW_TAG_namespace || tag == DW_TAG_lexical_block ||
                           tag == DW_TAG_class_type || tag == DW_TAG_structure_type;
    if (holds_functions && find_function(&child, address, depth + 1, found)) return true;
  } while (dwarf_siblingof(&child, &child) == 0);
  return false;
}

// Moves to the block or inlined call, directly inside it, that holds the address.
static bool descend(Dwarf_Die *scope, uint64_t address) {
  Dwarf_Die child;
  if (dwarf_child(scope, &child) != 0) return false;
  do {
    int tag = dwarf_tag(&child);
    if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
        dwarf_haspc(&child, address) > 0) {
      *scope = child;
      return true;
    }
  } while (dwarf_siblingof(&child, &child) == 0);
  return false;
}

static const char *name_of(Dwarf_Die *function) {
  Dwarf_Attribute attribute;
  const char *name =
      dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));
  return name ? name : dwarf_diename(function);
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(entry, name, &attribute), &number);
  return number;
}

static struct scope caller_of(Dwarf_Die *unit, Dwarf_Die *call) {
  Dwarf_Files *files;
  bool listed = dwarf_getsrcfiles(unit, &files, NULL) == 0;
  return (struct scope){
      .file = listed ? dwarf_filesrc(files, number_of(call, DW_AT_call_file), NULL, NULL) : NULL,
      .line = (int)number_of(call, DW_AT_call_line)};
}

int find_scopes(Dwfl_Module *module, uint64_t offset, Dwarf_Off *entry,
                struct scope scopes[MOST_SCOPES]) {
  Dwarf_Addr bias;
  Dwarf *debug = dwfl_module_getdwarf(module, &bias);
  if (!debug) return 1;
  uint64_t address = offset - bias;
  Dwarf_Die unit, scope, calls[MOST_SCOPES - 1];
  bool known =
      *entry && dwarf_offdie(debug, *entry, &scope) && dwarf_diecu(&scope, &unit, NULL, NULL);
  if (!known && !find_unit(module, debug, offset, address, &unit)) return 1;
  Dwarf_Line *line = dwarf_getsrc_die(&unit, address);
  scopes[0].file = dwarf_linesrc(line, NULL, NULL);
  dwarf_lineno(line, &scopes[0].line);
  if (!known && !find_function(&unit, address, 0, &scope)) return 1;
  *entry = dwarf_dieoffset(&scope);
  int count = 0;
  for (int depth = 0; depth < DEEPEST_NESTING && descend(&scope, address); depth++) {
    if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine) continue;
    if (count == MOST_SCOPES - 1) {
      scopes[0] = caller_of(&unit, &scope);
      break;
    }
    calls[count++] = scope;
  }
  for (int i = 0; i < count; i++) {
    scopes[i].function = name_of(&calls[count - 1 - i]);
    scopes[i + 1] = caller_of(&unit, &calls[count - 1 - i]);
  }
  return count + 1;
}
