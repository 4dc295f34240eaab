/* Making a toolchain active in an environment, as this machine and these settings call for. */
#ifndef CUDAENV_HOST_ACTIVATION_H
#define CUDAENV_HOST_ACTIVATION_H

#include "host/driver.h"
#include "select/selection.h"

#define SHIELD_NOTE \
	"the toolchain stays off LD_LIBRARY_PATH, because %s has CUDA libraries of its own; " \
	"programs linked now get an rpath instead"

/* `environment` must be free of earlier changes. Does nothing for "system". */
void activation_apply(const struct root *root, const struct selection *selection,
		      const struct driver *driver, struct environment *environment);

/* Probes the driver, compares it with the toolchain's receipt, and applies. */
int activation_enter(const struct root *root, const struct selection *selection,
		     struct environment *environment, struct error *err);

/* The program that `name` means under a selection, by absolute path. */
char *activation_program(const struct selection *selection, const struct environment *environment,
			 const char *name, struct error *err);

#endif
