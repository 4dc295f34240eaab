/* A worker's view of one archive: the bytes as they arrive, hashed on the way to the consumer. */
#include "fetch/job.h"

#include "fetch/sha256.h"

#include <unistd.h>

/* Small enough to stay in the processor's cache from hashing to decoding. */
enum { READ_BLOCK = 256 * 1024 };

struct fetch_stream {
	struct job *job;
	struct input input;
	struct sha256 hash;
	char *block;
	uint64_t offset;
	bool checked;
	bool wrong;
};

/* Waits for more bytes, and returns how many there are to read. */
static ssize_t await_bytes(const struct fetch_stream *stream, struct error *err)
{
	struct job *job = stream->job;
	struct pipeline *pipeline = job->pipeline;

	pthread_mutex_lock(&pipeline->mutex);
	job->consumed = stream->offset;
	while (!pipeline->stopping && !job->complete && job->received == stream->offset)
		pthread_cond_wait(&pipeline->changed, &pipeline->mutex);

	const bool stopping = pipeline->stopping;
	const uint64_t waiting = job->received - stream->offset;
	pthread_mutex_unlock(&pipeline->mutex);
	if (stopping)
		return fail(err, STATUS_FAILURE, "stopped");
	return waiting < READ_BLOCK ? (ssize_t)waiting : READ_BLOCK;
}

static ssize_t next_block(void *source, const void **data, struct error *err)
{
	struct fetch_stream *stream = source;
	const ssize_t waiting = await_bytes(stream, err);

	if (waiting <= 0)
		return waiting;

	const ssize_t got =
		pread(stream->job->fd, stream->block, (size_t)waiting, (off_t)stream->offset);
	if (got < 0)
		return fail_errno(err, "cannot read %s", stream->job->download->artifact->path);
	sha256_add(&stream->hash, stream->block, (size_t)got);
	stream->offset += (uint64_t)got;
	*data = stream->block;
	return got;
}

struct input *fetch_input(struct fetch_stream *stream)
{
	return &stream->input;
}

unsigned fetch_threads(const struct fetch_stream *stream)
{
	const struct pipeline *pipeline = stream->job->pipeline;
	const uint64_t size = stream->job->download->artifact->size;
	const uint64_t share =
		size ? 1 + 2 * size * pipeline->cores / pipeline->total_size : pipeline->cores;

	return share < pipeline->cores ? (unsigned)share : pipeline->cores;
}

int fetch_verify(struct fetch_stream *stream, struct error *err)
{
	const struct artifact *artifact = stream->job->download->artifact;
	const void *rest = NULL;
	ssize_t got;

	while ((got = next_block(stream, &rest, err)) > 0)
		continue;
	if (got < 0)
		return -1;

	const struct short_text actual = sha256_finish(&stream->hash);
	stream->checked = true;
	stream->wrong = !text_equal(actual.s, artifact->sha256);
	if (!stream->wrong)
		return 0;
	if (stream->job->oversized)
		fail(err, STATUS_CORRUPT, "larger than the manifest says\n  expected %s (%s)",
		     artifact->sha256, text_size(artifact->size).s);
	else
		fail(err, STATUS_CORRUPT, "wrong SHA-256\n  expected %s\n  received %s",
		     artifact->sha256, actual.s);
	return error_hint(err, "nothing of it was kept; the mirror's copy is damaged or is another "
			       "file, so try a different mirror");
}

int stream_consume(struct job *job, struct error *err)
{
	const struct fetch *fetch = job->pipeline->fetch;
	SCOPED_STR block = xrealloc(NULL, READ_BLOCK);
	struct fetch_stream stream = { .job = job, .block = block };
	struct error mismatch;

	stream.input = (struct input){ .next = next_block, .source = &stream };
	sha256_start(&stream.hash);

	int rc = fetch->consume(fetch->context, (size_t)(job->download - fetch->downloads), &stream,
				err);
	/* When an archive cannot be read, the likeliest cause is that it is not the right file. */
	if (rc < 0 && err->status == STATUS_CORRUPT && !stream.checked &&
	    fetch_verify(&stream, &mismatch) < 0)
		*err = mismatch;
	if (stream.checked && !stream.wrong && (rc == 0 || err->status == STATUS_CORRUPT))
		unlink(job->download->partial);
	input_release(&stream.input);
	sha256_release(&stream.hash);
	return stream.wrong ? 1 : rc;
}
