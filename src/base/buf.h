/* A growable byte string that is always terminated. */
#ifndef CUDAENV_BASE_BUF_H
#define CUDAENV_BASE_BUF_H

#include "base/alloc.h"

struct buf {
	char *data; /* NULL until something is added; read it through buf_text() */
	size_t length;
	size_t capacity;
};

void buf_add(struct buf *buf, const void *bytes, size_t length);
void buf_puts(struct buf *buf, const char *text);
void buf_putc(struct buf *buf, char byte);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);
const char *buf_text(const struct buf *buf);
/* Hands the text to the caller and leaves the buffer empty. */
char *buf_take(struct buf *buf);
void buf_release(struct buf *buf);

#endif
