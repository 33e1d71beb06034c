// Unwinds what the sampler sends to standard input, and answers the agent on standard output.
#ifndef LAGGARD_NAMER_H
#define LAGGARD_NAMER_H

int run_namer(void);

#endif
