#include "fetch/input.h"

static ssize_t pull(struct input *input, const void **data, struct error *err)
{
	const ssize_t got = input->next(input->source, data, err);

	if (got > 0)
		input->total += (uint64_t)got;
	return got;
}

ssize_t input_read(struct input *input, const void **data, struct error *err)
{
	const size_t waiting = input->ahead.length - input->skipped;

	if (!waiting)
		return pull(input, data, err);
	*data = input->ahead.data + input->skipped;
	input->skipped += waiting;
	return (ssize_t)waiting;
}

ssize_t input_peek(struct input *input, size_t length, const char **data, struct error *err)
{
	while (input->ahead.length - input->skipped < length) {
		const void *block = NULL;
		const ssize_t got = pull(input, &block, err);

		if (got < 0)
			return -1;
		if (got == 0)
			break;
		buf_add(&input->ahead, block, (size_t)got);
	}
	*data = buf_text(&input->ahead) + input->skipped;
	return (ssize_t)(input->ahead.length - input->skipped);
}

void input_skip(struct input *input, size_t length)
{
	input->skipped += length;
}

void input_release(struct input *input)
{
	buf_release(&input->ahead);
	input->skipped = 0;
}
