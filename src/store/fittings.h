/* What cudaenv adds to a toolchain or edits in it. Edited files are private copies. */
#ifndef CUDAENV_STORE_FITTINGS_H
#define CUDAENV_STORE_FITTINGS_H

#include "select/receipt.h"
#include "store/blueprint.h"

int fittings_add(struct blueprint *blueprint, const struct receipt *receipt, struct error *err);

/* The parts of it that have files of their own. */
int fittings_add_compiler(struct blueprint *blueprint, const struct receipt *receipt,
			  struct error *err);
int fittings_patch_headers(struct blueprint *blueprint, const struct receipt *receipt,
			   struct error *err);

/* Reads the file that the blueprint has at `path`; `text` stays empty if there is none. */
int fittings_read(const struct blueprint *blueprint, const char *path, struct buf *text,
		  struct error *err);

#endif
