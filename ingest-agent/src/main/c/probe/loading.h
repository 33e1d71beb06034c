#ifndef LAGGARD_LOADING_H
#define LAGGARD_LOADING_H

#include "probe/base.h"

// The probe was switched off when the program started, so most calls do not come its way.
INTERNAL bool started_switched_off;

#endif
