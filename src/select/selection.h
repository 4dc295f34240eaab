/* Which toolchain applies here, and why. */
#ifndef CUDAENV_SELECT_SELECTION_H
#define CUDAENV_SELECT_SELECTION_H

#include "select/project.h"
#include "select/toolchain.h"

#define VERSION_VARIABLE "CUDAENV_VERSION"

/* In order of precedence. */
enum origin { ORIGIN_ARGUMENT, ORIGIN_VARIABLE, ORIGIN_PROJECT, ORIGIN_GLOBAL, ORIGIN_NONE };

struct selection {
	enum origin origin;
	char *source; /* the variable, file or link that decided; may be NULL */
	struct project project; /* only with ORIGIN_PROJECT */
	struct toolchain toolchain; /* without a path for "system" */
};

/* `argument` is a spec from the command line, or NULL. */
int selection_resolve(struct selection *selection, const struct root *root, const char *argument,
		      struct error *err);
/* The same, but "system" is a failure. */
int selection_require(struct selection *selection, const struct root *root, const char *argument,
		      struct error *err);
/* The toolchain's name, or "system". */
const char *selection_name(const struct selection *selection);
const char *origin_name(enum origin origin);
void selection_release(struct selection *selection);

/* The path of the global toolchain, whether or not it exists; NULL if none is chosen. */
char *global_get(const struct root *root);
/* Swaps the `current` link atomically; a null toolchain removes it. */
int global_set(const struct root *root, const struct toolchain *toolchain, struct error *err);

#endif
