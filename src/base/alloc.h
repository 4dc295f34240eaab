/* Allocators that abort when memory runs out, and scope-bound ownership. */
#ifndef CUDAENV_BASE_ALLOC_H
#define CUDAENV_BASE_ALLOC_H

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(format_at, args_at) __attribute__((format(printf, format_at, args_at)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/*
 * `SCOPED(buf) text = { 0 };` declares a `struct buf` that buf_release() frees when its scope
 * ends. Every type with a release function is safe to release while all zero, so a function that
 * fails leaves its output for the caller to release as usual.
 */
#define SCOPED(type) __attribute__((cleanup(type##_release))) struct type
#define SCOPED_STR __attribute__((cleanup(scoped_free))) char *
#define SCOPED_FD __attribute__((cleanup(scoped_close))) int

void scoped_free(char **string);
void scoped_close(const int *fd);

/* Returns the string and clears the variable, to hand a scoped string to a new owner. */
char *take_string(char **string);

void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xrealloc(void *memory, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *string) __attribute__((returns_nonnull));
char *xstrndup(const char *string, size_t length) __attribute__((returns_nonnull));
char *xformat(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));
char *xvformat(const char *format, va_list args) PRINTF_LIKE(1, 0) __attribute__((returns_nonnull));

/* Makes room for item number `count` of an array that only this function grows, and zeroes it. */
void *xgrow(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Appends a zeroed item to an array and evaluates to its address. */
#define PUSH(items, count) \
	((items) = xgrow((items), (count), sizeof(*(items))), &(items)[(count)++])

/* qsort() that accepts the null pointer of an empty array. */
void sort_array(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#endif
