/* A stream of bytes that is read in blocks without copying. Decoders stack these on each other. */
#ifndef CUDAENV_FETCH_INPUT_H
#define CUDAENV_FETCH_INPUT_H

#include "base/buf.h"
#include "base/error.h"

#include <stdint.h>
#include <sys/types.h>

struct input {
	/* Points `data` at the next block, valid until the next call. Returns 0 at the end. */
	ssize_t (*next)(void *source, const void **data, struct error *err);
	void *source;
	uint64_t total; /* the bytes that `next` has given */
	struct buf ahead; /* what input_peek() has read */
	size_t skipped; /* how much of that is used up */
};

ssize_t input_read(struct input *input, const void **data, struct error *err);
/* Shows at least `length` bytes, fewer only at the end, and leaves them to be read. */
ssize_t input_peek(struct input *input, size_t length, const char **data, struct error *err);
/* Uses up bytes that input_peek() has shown. */
void input_skip(struct input *input, size_t length);
void input_release(struct input *input);

#endif
