// What is running and how it is tuned: the facts that may differ between two runs.
#ifndef LAGGARD_SOFTWARE_H
#define LAGGARD_SOFTWARE_H

#include "common/facts.h"

void add_software_facts(struct facts *facts, const char *library_version);

#endif
