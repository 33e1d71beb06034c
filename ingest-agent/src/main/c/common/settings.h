// The environment variables that tune MPI or threading, which may differ between two runs.
#ifndef LAGGARD_SETTINGS_H
#define LAGGARD_SETTINGS_H

#include <stdbool.h>

#include "common/facts.h"

// Adds each as env.NAME, up to `most` of them.
void add_setting_facts(struct facts *facts, int most);

// `patterns` are the shell's, separated by spaces.
bool matches_any(const char *patterns, const char *name);

#endif
