/* Text as editors save it. */
#ifndef CUDAENV_BASE_ENCODING_H
#define CUDAENV_BASE_ENCODING_H

#include "base/buf.h"

#include <stdbool.h>

/*
 * Turns UTF-16, with or without a byte order mark, into UTF-8; drops the mark; and ends every line
 * with "\n". Bytes that are not UTF-8 are read as Latin-1. Returns false for binary data.
 */
bool encoding_normalize(struct buf *text);

/* A copy of `text` that is valid UTF-8, with stray bytes read as Latin-1. */
char *encoding_repair(const char *text);

#endif
