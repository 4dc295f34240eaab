#include "select/receipt.h"

#include "base/record.h"

#include <stdlib.h>

enum { RECEIPT_FORMAT = 1 };

static const char *const compiler_kinds[] = {
	[COMPILER_DEFAULT] = "default", [COMPILER_SYSTEM] = "system", [COMPILER_MANAGED] = "managed"
};

struct version receipt_driver(const struct receipt *receipt)
{
	return version_head(receipt->release, 2);
}

const char *compiler_kind_name(enum compiler_kind kind)
{
	return compiler_kinds[kind];
}

bool receipt_satisfies(const struct receipt *receipt, const struct request *request)
{
	if (!version_matches(request->spec.release, receipt->release) ||
	    !addons_satisfy(&receipt->addons, &request->spec.addons) ||
	    receipt->profile < request->profile || (request->with_static && !receipt->with_static))
		return false;
	for (size_t i = 0; i < request->components.count; i++)
		if (!strlist_has(&receipt->components, request->components.items[i]))
			return false;
	for (size_t i = 0; i < request->hashes.count; i++)
		if (!artifacts_find(&receipt->artifacts, request->hashes.items[i]))
			return false;
	return true;
}

static void put_each(struct buf *out, const char *key, const struct strlist *values)
{
	for (size_t i = 0; i < values->count; i++)
		buf_printf(out, "%s %s\n", key, values->items[i]);
}

char *receipt_text(const struct receipt *receipt)
{
	struct buf out = { 0 };

	buf_printf(&out, "format %d\nrelease %s\ndriver %s\nplatform %s\nsource %s\n",
		   RECEIPT_FORMAT, version_text(receipt->release).s,
		   version_text(receipt_driver(receipt)).s, receipt->platform->name,
		   source_name(receipt->source));
	buf_printf(&out, "profile %s\nstatic %s\ncompiler %s\n", profile_name(receipt->profile),
		   receipt->with_static ? "yes" : "no", compiler_kind_name(receipt->compiler_kind));
	if (receipt->compiler)
		buf_printf(&out, "compiler-path %s\n", receipt->compiler);
	if (receipt->compiler_version.count)
		buf_printf(&out, "compiler-version %s\n",
			   version_text(receipt->compiler_version).s);
	if (receipt->adopted)
		buf_printf(&out, "adopted %s\n", receipt->adopted);
	for (size_t i = 0; i < receipt->addons.count; i++)
		buf_printf(&out, "addon %s %s\n", receipt->addons.items[i].name,
			   version_text(receipt->addons.items[i].version).s);
	put_each(&out, "unverified", &receipt->unverified);
	put_each(&out, "patch", &receipt->patches);
	put_each(&out, "gpu-code", &receipt->gpu_codes);
	put_each(&out, "component", &receipt->components);
	for (size_t i = 0; i < receipt->artifacts.count; i++) {
		buf_puts(&out, "archive ");
		artifact_write(&receipt->artifacts.items[i], &out);
		buf_putc(&out, '\n');
	}
	return buf_take(&out);
}

static bool read_compiler_kind(struct receipt *receipt, const char *text)
{
	for (enum compiler_kind i = COMPILER_DEFAULT; i <= COMPILER_MANAGED; i++) {
		if (text_equal(text, compiler_kinds[i])) {
			receipt->compiler_kind = i;
			return i != COMPILER_SYSTEM || receipt->compiler;
		}
	}
	return false;
}

/* Reads the keys that repeat. Unknown ones are left for the release that wrote them. */
static bool read_repeated(struct receipt *receipt, const char *key, char *value)
{
	struct artifact artifact;
	struct error ignored;
	char *word[2];

	if (text_equal(key, "archive")) {
		if (!artifact_read(&artifact, value))
			return false;
		*PUSH(receipt->artifacts.items, receipt->artifacts.count) = artifact;
	} else if (text_equal(key, "addon")) {
		return record_words(value, word, COUNT_OF(word)) &&
		       addons_set(&receipt->addons, word[0], word[1], &ignored) == 0;
	} else if (text_equal(key, "component")) {
		strlist_add(&receipt->components, value);
	} else if (text_equal(key, "unverified")) {
		strlist_add(&receipt->unverified, value);
	} else if (text_equal(key, "patch")) {
		strlist_add(&receipt->patches, value);
	} else if (text_equal(key, "gpu-code")) {
		strlist_add(&receipt->gpu_codes, value);
	}
	return true;
}

static char *copy_or_null(const char *text)
{
	return text ? xstrdup(text) : NULL;
}

static bool read_fields(struct receipt *receipt, const struct record *record)
{
	const char *release = record_get(record, "release");
	const char *profile = record_get(record, "profile");
	const char *compiler_version = record_get(record, "compiler-version");
	struct error ignored;

	receipt->platform = platform_find(record_get(record, "platform"));
	receipt->with_static = text_equal(record_get(record, "static"), "yes");
	receipt->adopted = copy_or_null(record_get(record, "adopted"));
	receipt->compiler = copy_or_null(record_get(record, "compiler-path"));
	for (size_t i = 0; i < record->count; i++)
		if (!read_repeated(receipt, record->fields[i].key, record->fields[i].value))
			return false;
	return receipt->platform && release && version_parse(release, &receipt->release) &&
	       profile && profile_parse(&receipt->profile, profile, &ignored) == 0 &&
	       source_parse(&receipt->source, record_get(record, "source")) &&
	       read_compiler_kind(receipt, record_get(record, "compiler")) &&
	       (!compiler_version || version_parse(compiler_version, &receipt->compiler_version));
}

int receipt_load(struct receipt *receipt, const char *path, struct error *err)
{
	SCOPED(record) record = { 0 };

	if (record_load(&record, path, RECEIPT_FORMAT, err) < 0)
		return -1;
	return read_fields(receipt, &record) ? 0 : fail(err, STATUS_USAGE, "'%s' is damaged", path);
}

void receipt_copy(struct receipt *copy, const struct receipt *receipt)
{
	SCOPED_STR text = receipt_text(receipt);
	SCOPED(record) record = { 0 };

	record_parse(&record, text);
	read_fields(copy, &record);
}

void receipt_release(struct receipt *receipt)
{
	strlist_release(&receipt->components);
	strlist_release(&receipt->unverified);
	strlist_release(&receipt->patches);
	strlist_release(&receipt->gpu_codes);
	artifacts_release(&receipt->artifacts);
	free(receipt->adopted);
	free(receipt->compiler);
	*receipt = (struct receipt){ 0 };
}
