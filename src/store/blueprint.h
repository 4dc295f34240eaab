/* Every file and link that a toolchain should have. Building and verifying both follow it. */
#ifndef CUDAENV_STORE_BLUEPRINT_H
#define CUDAENV_STORE_BLUEPRINT_H

#include "store/entry.h"

enum piece_kind { PIECE_STORED, PIECE_LINK, PIECE_TEXT, PIECE_SCRIPT };

struct piece {
	enum piece_kind kind;
	char *path; /* within the toolchain */
	char *content; /* the file in the store, the link's target, or the text */
	struct stored_file stored; /* without its strings */
	size_t order;
};

struct blueprint {
	struct piece *pieces;
	size_t count;
};

/* Of several pieces with one path, the last wins. Copies the strings. */
struct piece *blueprint_add(struct blueprint *blueprint, enum piece_kind kind, const char *path,
			    const char *content);
const struct piece *blueprint_find(const struct blueprint *blueprint, const char *path);
/* Sorts the pieces and drops those that lost. Call it before building or checking. */
void blueprint_settle(struct blueprint *blueprint);

int blueprint_build(const struct blueprint *blueprint, const char *dir, struct error *err);
/* The first piece that `dir` lacks or has otherwise, or NULL. The store is taken as sound. */
const struct piece *blueprint_find_damage(const struct blueprint *blueprint, const char *dir);
void blueprint_release(struct blueprint *blueprint);

#endif
