/*
 * cudaenv-shim: the small program behind every shim and the shell hook. It links no network,
 * archive or crypto library, takes no lock, and starts cudaenv when a switch needs more.
 */
#ifndef CUDAENV_SHIMS_LAUNCHER_H
#define CUDAENV_SHIMS_LAUNCHER_H

#include "base/error.h"

/* Runs the selected toolchain's program of the same name as `invoked`. Returns only on failure. */
int shim_run(const char *invoked, char **argv, struct error *err);

/*
 * Prints the shell code that brings the calling shell up to date; nothing if it is. `seen` is what
 * the last call told the shell to remember, and is empty in a new shell. With `test`, a change of
 * toolchain gets the full verdict and the selftest.
 */
int hook_run(const char *shell, bool test, const char *seen, struct error *err);

void launcher_print_error(const struct error *err);

#endif
