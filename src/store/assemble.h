/* From a receipt to a toolchain. */
#ifndef CUDAENV_STORE_ASSEMBLE_H
#define CUDAENV_STORE_ASSEMBLE_H

#include "catalog/tables.h"
#include "store/blueprint.h"

/* The settled blueprint of a receipt whose archives are all in the store. */
int assemble_blueprint(struct blueprint *blueprint, const struct root *root,
		       const struct tables *tables, const struct receipt *receipt,
		       struct error *err);
/* Builds the toolchain and publishes it at `path`, replacing what is there. */
int assemble(const char *path, const struct root *root, const struct tables *tables,
	     const struct receipt *receipt, struct error *err);

#endif
