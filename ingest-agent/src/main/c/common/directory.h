// The node-local directory that probe, launcher hook and agent share.
//
// It is $LAGGARD_DIR if set, else /run/laggard if writable, else /dev/shm/laggard-UID, which must
// be a directory of the user's own and no link. A directory for several users is sticky, and files
// in it are private to their owner. If it is also set-group-id (3777) its group may read them, so
// that an agent which owns the directory needs no privilege.
#ifndef LAGGARD_DIRECTORY_H
#define LAGGARD_DIRECTORY_H

#include <limits.h>
#include <stdbool.h>

// Whether the user (LAGGARD_OFF, unless empty or 0) or the site (/etc/laggard/off) wants nothing
// recorded.
bool switched_off(void);

// Returns false if there is no directory to write to. Only `laggard run` passes `create`: where a
// preloaded library finds no directory, no agent would read or delete its files.
bool find_directory(char path[PATH_MAX], bool create);

// Creates a new file with that mode, whatever the umask. Returns its descriptor, or -1.
int create_shared_file(const char *directory, const char *name);

#endif
