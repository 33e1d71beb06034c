// Creating the rank's file, and finding those of its neighbours.
#ifndef LAGGARD_STORAGE_H
#define LAGGARD_STORAGE_H

#include "common/identity.h"
#include "common/rank_file.h"
#include "probe/base.h"

// A locked, zeroed and mapped file that the agent does not see yet. NULL if there can be none,
// in which case a notice is left if possible.
struct rank_file *create_rank_file(const struct identity *identity);

void publish_rank_file(void);

void withdraw_rank_file(void);

// Frees the rows that are not in use. Rows that are added afterwards may be lost.
void shrink_rank_file(struct rank_file *file);

// Calls `found` with the rank of every file that this launch has on this node.
void list_neighbours(void (*found)(int rank));

#endif
