/* Turns NVIDIA's redistrib_*.json indexes into manifests. */
#ifndef CUDAENV_CATALOG_IMPORT_H
#define CUDAENV_CATALOG_IMPORT_H

#include "catalog/manifest.h"
#include "catalog/tables.h"

#define INDEX_PREFIX "redistrib_"
#define INDEX_SUFFIX ".json"

enum { INDEX_LIMIT_MIB = 4 };

/* `name` is the index's file name, which gives the release when the index itself does not. */
int import_index(struct manifest *manifest, const struct tables *tables, const char *name,
		 const char *json, struct error *err);
/* The directory of a product's indexes and archives, below the nvidia source's base. */
const char *import_prefix(const struct tables *tables, const char *product);

#endif
