// Addresses in binaries, each with the text that names it once that has been looked up.
#ifndef LAGGARD_PLACES_H
#define LAGGARD_PLACES_H

#include <stdint.h>

#include "stacks/binaries.h"

struct place;

// Valid until `end_answer`.
struct place *place_at(struct binary *binary, uint64_t offset);

bool is_interpreter(const struct place *place);

// Prints its line, unless this answer already has it. Returns the bytes printed.
int introduce(struct place *place);

unsigned id_of(const struct place *place);

// Also gives back the memory of large debug information.
void end_answer(void);

#endif
