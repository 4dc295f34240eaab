#include "base/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *checked(void *memory)
{
	if (!memory) {
		fputs("cudaenv: error: out of memory\n", stderr);
		abort();
	}
	return memory;
}

void scoped_free(char **string)
{
	free(*string);
}

void scoped_close(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}

char *take_string(char **string)
{
	char *taken = *string;

	*string = NULL;
	return taken;
}

void *xcalloc(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size));
}

void *xrealloc(void *memory, size_t size)
{
	return checked(realloc(memory, size));
}

char *xstrdup(const char *string)
{
	return checked(strdup(string));
}

char *xstrndup(const char *string, size_t length)
{
	return checked(strndup(string, length));
}

char *xvformat(const char *format, va_list args)
{
	char *text = NULL;

	return checked(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *xformat(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *text = xvformat(format, args);
	va_end(args);
	return text;
}

void *xgrow(void *items, size_t count, size_t size)
{
	/* The capacity is the next power of two, so it need not be stored. */
	if ((count & (count - 1)) == 0)
		items = checked(reallocarray(items, count ? count * 2 : 1, size));
	memset((char *)items + count * size, 0, size);
	return items;
}

void sort_array(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(items, count, size, compare);
}
