#include "store/blueprint.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/tree.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct piece *blueprint_add(struct blueprint *blueprint, enum piece_kind kind, const char *path,
			    const char *content)
{
	const struct piece piece = { .kind = kind,
				     .path = xstrdup(path),
				     .content = xstrdup(content),
				     .order = blueprint->count };
	struct piece *added = PUSH(blueprint->pieces, blueprint->count);

	*added = piece;
	return added;
}

const struct piece *blueprint_find(const struct blueprint *blueprint, const char *path)
{
	for (size_t i = blueprint->count; i--;)
		if (text_equal(blueprint->pieces[i].path, path))
			return &blueprint->pieces[i];
	return NULL;
}

/* Slashes sort first, so that whatever lies below a path comes directly after it. */
static int by_path(const void *left, const void *right)
{
	const struct piece *first = left;
	const struct piece *second = right;
	const unsigned char *a = (const unsigned char *)first->path;
	const unsigned char *b = (const unsigned char *)second->path;

	for (; *a && *a == *b; a++)
		b++;
	if (*a != *b)
		return (*a == '/' ? 1 : *a) - (*b == '/' ? 1 : *b);
	return first->order < second->order ? -1 : 1;
}

static void piece_release(struct piece *piece)
{
	free(piece->path);
	free(piece->content);
}

/*
 * A piece also loses to those below it, which make its name a directory. So no path in a toolchain
 * leads through a link, and a link that stays inside by its spelling really does.
 */
void blueprint_settle(struct blueprint *blueprint)
{
	struct piece *pieces = blueprint->pieces;
	size_t kept = 0;

	sort_array(pieces, blueprint->count, sizeof(*pieces), by_path);
	for (size_t i = 0; i < blueprint->count; i++) {
		if (i + 1 < blueprint->count && path_below(pieces[i + 1].path, pieces[i].path))
			piece_release(&pieces[i]);
		else
			pieces[kept++] = pieces[i];
	}
	blueprint->count = kept;
}

static int build_piece(const struct piece *piece, const char *path, struct error *err)
{
	switch (piece->kind) {
	case PIECE_STORED:
		if (file_share(piece->content, path, err) == 0)
			return 0;
		if (err->system_error == ENOENT)
			error_hint(
				err,
				"run 'cudaenv gc' and 'cudaenv verify --repair', then try again");
		return -1;
	case PIECE_LINK:
		return symlink(piece->content, path) < 0
			       ? fail_errno(err, "cannot write '%s'", path)
			       : 0;
	default:
		return file_create(path, piece->content, piece->kind == PIECE_SCRIPT ? 0777 : 0666,
				   err);
	}
}

int blueprint_build(const struct blueprint *blueprint, const char *dir, struct error *err)
{
	SCOPED_STR made = NULL;

	for (size_t i = 0; i < blueprint->count; i++) {
		SCOPED_STR path = path_join(dir, blueprint->pieces[i].path);
		SCOPED_STR parent = path_parent(path);

		if (interrupt_check(err) < 0 ||
		    (!text_equal(parent, made) && tree_make(parent, err) < 0) ||
		    build_piece(&blueprint->pieces[i], path, err) < 0)
			return -1;
		free(made);
		made = take_string(&parent);
	}
	return 0;
}

static bool piece_intact(const struct piece *piece, const char *path)
{
	SCOPED_STR target = path_read_link(path);

	if (piece->kind == PIECE_LINK)
		return text_equal(target, piece->content);
	if (target)
		return false;
	if (piece->kind == PIECE_STORED)
		return path_same_file(piece->content, path) ||
		       stored_file_intact(&piece->stored, path);

	SCOPED_STR text = file_peek(path);
	return text_equal(text, piece->content) &&
	       (piece->kind == PIECE_TEXT || path_is_program(path));
}

const struct piece *blueprint_find_damage(const struct blueprint *blueprint, const char *dir)
{
	for (size_t i = 0; i < blueprint->count; i++) {
		SCOPED_STR path = path_join(dir, blueprint->pieces[i].path);

		if (!piece_intact(&blueprint->pieces[i], path))
			return &blueprint->pieces[i];
	}
	return NULL;
}

void blueprint_release(struct blueprint *blueprint)
{
	for (size_t i = 0; i < blueprint->count; i++)
		piece_release(&blueprint->pieces[i]);
	free(blueprint->pieces);
	*blueprint = (struct blueprint){ 0 };
}
