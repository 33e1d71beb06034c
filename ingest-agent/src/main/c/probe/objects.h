// The program and the libraries that the loader has mapped.
#ifndef LAGGARD_OBJECTS_H
#define LAGGARD_OBJECTS_H

#include <link.h>

#include "probe/base.h"

struct object {
  int position;  // in the order of loading; the program's is 0
  struct dl_phdr_info image;
};

// Objects before this position came with the program. The others are late: dlopen brought them.
INTERNAL int first_late_position;

void count_startup_objects(void);

bool object_at(int position, struct object *found);
bool object_holding(const void *address, struct object *found);

bool object_holds(const struct object *object, const void *address);

// -1 if no object holds the address.
int position_of(const void *address);

bool is_in_probe(const void *address);

// The object that dlopen was asked for when it loaded this late one.
struct object opened_with(struct object object);

// 0 if there is none.
word dynamic_entry(const struct object *object, ElfW(Sxword) tag);
void *dynamic_table(const struct object *object, ElfW(Sxword) tag);

// Lifts or restores the write protection of the page that holds `place`.
bool set_writable(const struct object *object, const void *place, bool writable);

#endif
