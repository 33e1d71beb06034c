// Which file descriptors are files, and not sockets, pipes, devices, or the kernel's own tables.
// All of this is safe in a signal handler, and keeps errno.
#ifndef LAGGARD_DESCRIPTORS_H
#define LAGGARD_DESCRIPTORS_H

#include "probe/base.h"

// False if the kernel cannot tell.
bool prepare_descriptors(void);

bool is_file(int fd);

// For a descriptor that is closed or replaced. Returns whether it was known to be a file.
bool forget_descriptor(int fd);

#endif
