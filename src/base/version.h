/* Dotted version numbers, compared numerically. */
#ifndef CUDAENV_BASE_VERSION_H
#define CUDAENV_BASE_VERSION_H

#include "base/text.h"

#define VERSION_PARTS 5

/* With no parts, a version stands for "any" or "unknown". */
struct version {
	unsigned part[VERSION_PARTS];
	unsigned count;
};

bool version_parse(const char *text, struct version *version);
/* Reads the version that `text` starts with and returns what follows it, or NULL. */
const char *version_scan(const char *text, struct version *version);
/* Missing parts count as zero. */
int version_compare(struct version a, struct version b);
/* Whether `version` starts with the parts of `prefix`. */
bool version_matches(struct version prefix, struct version version);
/* Whether `low` <= `version` <= `high`, where a bound covers all that it is a prefix of. */
bool version_within(struct version version, struct version low, struct version high);
struct version version_head(struct version version, unsigned count);
struct short_text version_text(struct version version);

#endif
