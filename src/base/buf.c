#include "base/buf.h"

#include <stdlib.h>
#include <string.h>

void buf_add(struct buf *buf, const void *bytes, size_t length)
{
	if (buf->length + length >= buf->capacity) {
		buf->capacity = (buf->length + length) * 2 + 32;
		buf->data = xrealloc(buf->data, buf->capacity);
	}
	memcpy(buf->data + buf->length, bytes, length);
	buf->length += length;
	buf->data[buf->length] = '\0';
}

void buf_puts(struct buf *buf, const char *text)
{
	buf_add(buf, text, strlen(text));
}

void buf_putc(struct buf *buf, char byte)
{
	buf_add(buf, &byte, 1);
}

void buf_printf(struct buf *buf, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	SCOPED_STR text = xvformat(format, args);
	va_end(args);
	buf_puts(buf, text);
}

const char *buf_text(const struct buf *buf)
{
	return buf->data ? buf->data : "";
}

char *buf_take(struct buf *buf)
{
	char *text = buf->data ? buf->data : xstrdup("");

	*buf = (struct buf){ 0 };
	return text;
}

void buf_release(struct buf *buf)
{
	free(buf->data);
	*buf = (struct buf){ 0 };
}
