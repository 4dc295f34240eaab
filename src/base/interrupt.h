/* Ctrl-C and other requests to stop, turned into a flag so that work in progress can clean up. */
#ifndef CUDAENV_BASE_INTERRUPT_H
#define CUDAENV_BASE_INTERRUPT_H

#include "base/error.h"

/* From here on SIGINT, SIGTERM and SIGHUP set the flag. A second one ends the process at once. */
void interrupt_catch(void);
/* Fails if a signal has arrived. Safe in any thread. */
int interrupt_check(struct error *err);
/* If a signal has arrived, dies of it, so that a calling shell stops as well. */
void interrupt_resume(void);

#endif
