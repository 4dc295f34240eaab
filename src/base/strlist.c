#include "base/strlist.h"

#include "base/buf.h"
#include "base/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

void strlist_add_owned(struct strlist *list, char *text)
{
	if (!list->items)
		list->items = xgrow(NULL, 0, sizeof(char *));
	list->items[list->count++] = text;
	list->items = xgrow(list->items, list->count, sizeof(char *));
}

void strlist_add(struct strlist *list, const char *text)
{
	strlist_add_owned(list, xstrdup(text));
}

void strlist_addf(struct strlist *list, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	strlist_add_owned(list, xvformat(format, args));
	va_end(args);
}

void strlist_add_unique(struct strlist *list, const char *text)
{
	if (!strlist_has(list, text))
		strlist_add(list, text);
}

void strlist_merge(struct strlist *list, const struct strlist *other)
{
	for (size_t i = 0; i < other->count; i++)
		strlist_add_unique(list, other->items[i]);
}

void strlist_split(struct strlist *list, const char *text, const char *separators)
{
	while (text && *(text += strspn(text, separators))) {
		size_t length = strcspn(text, separators);

		strlist_add_owned(list, xstrndup(text, length));
		text += length;
	}
}

void strlist_remove(struct strlist *list, size_t index)
{
	free(list->items[index]);
	memmove(&list->items[index], &list->items[index + 1],
		(list->count - index) * sizeof(char *));
	list->count--;
}

bool strlist_has(const struct strlist *list, const char *text)
{
	for (size_t i = 0; i < list->count; i++)
		if (text_equal(list->items[i], text))
			return true;
	return false;
}

bool strlist_matches(const struct strlist *list, const char *text)
{
	for (size_t i = 0; i < list->count; i++)
		if (fnmatch(list->items[i], text, 0) == 0)
			return true;
	return false;
}

static int compare_strings(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void strlist_sort(struct strlist *list)
{
	sort_array(list->items, list->count, sizeof(char *), compare_strings);
}

char *strlist_join(const struct strlist *list, const char *separator)
{
	struct buf joined = { 0 };

	for (size_t i = 0; i < list->count; i++) {
		buf_puts(&joined, i ? separator : "");
		buf_puts(&joined, list->items[i]);
	}
	return buf_take(&joined);
}

const char *strlist_nearest(const struct strlist *list, const char *word)
{
	const char *nearest = NULL;
	size_t least = strlen(word) / 4 + 2;

	for (size_t i = 0; i < list->count; i++) {
		size_t distance = text_distance(list->items[i], word);

		if (distance < least) {
			least = distance;
			nearest = list->items[i];
		}
	}
	return nearest;
}

void strlist_release(struct strlist *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->items[i]);
	free(list->items);
	*list = (struct strlist){ 0 };
}
