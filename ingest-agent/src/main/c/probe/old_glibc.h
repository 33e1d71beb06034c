// Included ahead of every source of the library, so that it loads on glibc 2.28 even when it is
// built on a later one.
#ifndef LAGGARD_OLD_GLIBC_H
#define LAGGARD_OLD_GLIBC_H

#include <features.h>

// From 2.38 on, strtol and its kin would be redirected to new symbols.
#undef __GLIBC_USE_C2X_STRTOL
#undef __GLIBC_USE_C23_STRTOL
#define __GLIBC_USE_C2X_STRTOL 0
#define __GLIBC_USE_C23_STRTOL 0

#if defined(__x86_64__)
#define USE_FIRST_VERSION(name) __asm__(".symver " #name "," #name "@GLIBC_2.2.5")
#elif defined(__aarch64__)
#define USE_FIRST_VERSION(name) __asm__(".symver " #name "," #name "@GLIBC_2.17")
#else
#error "The probe is for x86-64 and aarch64."
#endif

// These got a new version when 2.34 moved them into libc.
USE_FIRST_VERSION(dladdr);
USE_FIRST_VERSION(dlclose);
USE_FIRST_VERSION(dlerror);
USE_FIRST_VERSION(dlopen);
USE_FIRST_VERSION(dlsym);
USE_FIRST_VERSION(pthread_key_create);
USE_FIRST_VERSION(pthread_setspecific);

#endif
