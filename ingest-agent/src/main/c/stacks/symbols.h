// The functions, files and lines of a binary, from itself or from its separate debug file.
#ifndef LAGGARD_STACKS_SYMBOLS_H
#define LAGGARD_STACKS_SYMBOLS_H

#include <stdint.h>
#include <stdio.h>

#include "stacks/binaries.h"

// Prints the fields of a place from START on.
void describe(FILE *to, struct binary *binary, uint64_t offset);

void unload_symbols(struct binary *binary);

// Prints a tab and as much of the text as a field holds. The text may be NULL.
void print_field(FILE *to, const char *text);

#endif
