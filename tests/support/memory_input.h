/* An input that reads from memory, in blocks of a given size. */
#ifndef CUDAENV_TESTS_MEMORY_INPUT_H
#define CUDAENV_TESTS_MEMORY_INPUT_H

#include "fetch/input.h"

struct memory {
	const char *bytes;
	size_t length;
	size_t block;
};

static inline ssize_t memory_next(void *source, const void **data, struct error *err)
{
	struct memory *memory = source;
	const size_t length = memory->length < memory->block ? memory->length : memory->block;

	(void)err;
	*data = memory->bytes;
	memory->bytes += length;
	memory->length -= length;
	return (ssize_t)length;
}

#endif
