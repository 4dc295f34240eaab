/* A list that owns its strings. Once it has held any, `items` ends with NULL, as argv does. */
#ifndef CUDAENV_BASE_STRLIST_H
#define CUDAENV_BASE_STRLIST_H

#include "base/alloc.h"

#include <stdbool.h>

struct strlist {
	char **items;
	size_t count;
};

void strlist_add(struct strlist *list, const char *text);
void strlist_addf(struct strlist *list, const char *format, ...) PRINTF_LIKE(2, 3);
void strlist_add_owned(struct strlist *list, char *text);
void strlist_add_unique(struct strlist *list, const char *text);
/* Adds each string of `other` that the list lacks. */
void strlist_merge(struct strlist *list, const struct strlist *other);
/* Adds the non-empty pieces of `text` (which may be NULL) between any of the separators. */
void strlist_split(struct strlist *list, const char *text, const char *separators);
void strlist_remove(struct strlist *list, size_t index);
bool strlist_has(const struct strlist *list, const char *text);
/* Whether one of the list's shell patterns matches `text`. */
bool strlist_matches(const struct strlist *list, const char *text);
void strlist_sort(struct strlist *list);
char *strlist_join(const struct strlist *list, const char *separator);
/* The entry that `word` is most likely a mistyping of, or NULL. */
const char *strlist_nearest(const struct strlist *list, const char *word);
void strlist_release(struct strlist *list);

#endif
