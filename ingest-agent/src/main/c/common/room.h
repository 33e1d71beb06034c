// How much the shared directory may take. With no agent to delete them, files pile up, and they are
// in the node's memory. `laggard doctor` knows the limits for counters too (DirectoryRoom.java).
#ifndef LAGGARD_ROOM_H
#define LAGGARD_ROOM_H

#include <stdbool.h>

// Each may go on a little longer than the one before, so that a job which cannot be recorded is
// still known, and is known to be unrecorded.
enum room_for { ROOM_FOR_COUNTERS, ROOM_FOR_MARK, ROOM_FOR_NOTICE };

bool has_room(const char *directory, enum room_for purpose);

// Touches the empty file .unrecorded-UID, which needs no free block, for `laggard doctor`.
void note_unrecorded(const char *directory);

#endif
