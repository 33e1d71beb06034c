// What each of the two processes may do.
#ifndef LAGGARD_PRIVILEGE_H
#define LAGGARD_PRIVILEGE_H

#include <stdbool.h>
#include <sys/types.h>

// Takes the user and groups of that process, which must be `uid`'s. Of any capabilities it keeps
// only those that a hardened kernel asks of a user who samples their own process.
bool become_owner(uid_t uid, pid_t pid);

// Gives those up too, limits its memory, and ends with its parent.
bool confine(void);

#endif
