/*
 * Exceptions that the user made when switching to a toolchain. They are kept in the user's root,
 * never in a project, so that the hook agrees with the switch and no repository can grant them.
 */
#ifndef CUDAENV_SELECT_ALLOWANCE_H
#define CUDAENV_SELECT_ALLOWANCE_H

#include "select/root.h"

struct allowance {
	bool minor_compat;
	bool runtime_only;
};

struct allowance allowance_load(const struct root *root, const char *toolchain);
int allowance_save(const struct root *root, const char *toolchain, struct allowance allowance,
		   struct error *err);
/* Whether the toolchain may run on an older driver of its major, by allowance or by setting. */
bool allowance_minor_compat(const struct root *root, const char *toolchain);

#endif
