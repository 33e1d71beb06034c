// AddressSanitizer ends a program whose first library is not its own, lest that library replace
// malloc. The probe replaces nothing of the kind, and the check skips a library without a name, so
// the probe goes without one while the sanitizer starts. Lifting the check through
// __asan_default_options would fail for every program that defines that function itself.
#include <link.h>

#include "probe/base.h"

extern void __asan_init(void) __attribute__((weak));

static struct link_map *nameless;
static char *own_name;

static void restore_name(void) {
  if (nameless) nameless->l_name = own_name;
}

// The sanitizer starts before any constructor. Only a resolver runs earlier, during relocation,
// when no other library may be called yet.
__attribute__((no_sanitize("address", "thread",
                           "undefined"))) static void (*drop_name(void))(void) {
  void (*volatile sanitizer)(void) = __asan_init;
  for (struct link_map *each = _r_debug.r_map; sanitizer && each; each = each->l_next) {
    if (each->l_ld != _DYNAMIC || nameless) continue;
    nameless = each;
    own_name = each->l_name;
    each->l_name = "";
  }
  return restore_name;
}

static void end_namelessness(void) __attribute__((ifunc("drop_name")));

__attribute__((constructor)) static void after_sanitizer_start(void) { end_namelessness(); }
