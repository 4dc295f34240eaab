#include "base/version.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *version_scan(const char *text, struct version *version)
{
	struct version read = { 0 };

	for (;; text++) {
		size_t digits = strspn(text, DIGITS);

		if (digits == 0 || digits > 9 || read.count == VERSION_PARTS)
			return NULL;
		read.part[read.count++] = (unsigned)strtoul(text, NULL, 10);
		text += digits;
		if (text[0] != '.' || !isdigit((unsigned char)text[1]))
			break;
	}
	*version = read;
	return text;
}

bool version_parse(const char *text, struct version *version)
{
	struct version read;
	const char *rest = version_scan(text, &read);

	if (!rest || *rest)
		return false;
	*version = read;
	return true;
}

int version_compare(struct version a, struct version b)
{
	for (unsigned i = 0; i < VERSION_PARTS; i++)
		if (a.part[i] != b.part[i])
			return a.part[i] < b.part[i] ? -1 : 1;
	return 0;
}

bool version_matches(struct version prefix, struct version version)
{
	return version_compare(prefix, version_head(version, prefix.count)) == 0;
}

bool version_within(struct version version, struct version low, struct version high)
{
	return version_compare(version, low) >= 0 &&
	       version_compare(version_head(version, high.count), high) <= 0;
}

struct version version_head(struct version version, unsigned count)
{
	while (version.count > count)
		version.part[--version.count] = 0;
	return version;
}

struct short_text version_text(struct version version)
{
	struct short_text text = { 0 };

	for (unsigned i = 0; i < version.count; i++) {
		size_t used = strlen(text.s);

		snprintf(text.s + used, sizeof(text.s) - used, "%s%u", i ? "." : "",
			 version.part[i]);
	}
	return text;
}
