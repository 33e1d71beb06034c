// Tells a host that does not answer from a mistake of the user's, such as a mistyped name.
#ifndef LAGGARD_UNANSWERED_H
#define LAGGARD_UNANSWERED_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

// Whether ssh says that it found the target's address and could not connect to it.
bool says_unanswered(const char *target, const char *bytes, size_t size);

// For a remote shell that has been silent for long: whether its target has an address, and it is
// not asking the user for a password or about a host key. This waits for the resolver.
bool seems_unanswered(const char *target, pid_t shell);

#endif
