#ifndef LAGGARD_WEAK_REFERENCES_H
#define LAGGARD_WEAK_REFERENCES_H

// Makes weak references to functions that this MPI lacks NULL, as they are without the probe.
void clear_false_references(void);

#endif
