#include "base/encoding.h"

#include "base/text.h"

#include <string.h>

static void put_code_point(struct buf *out, uint32_t code)
{
	static const unsigned char lead[] = { 0x00, 0xc0, 0xe0, 0xf0 };
	const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	buf_putc(out, (char)(lead[more] | (code >> (6 * more))));
	for (int i = more - 1; i >= 0; i--)
		buf_putc(out, (char)(0x80 | ((code >> (6 * i)) & 0x3f)));
}

/* The length of the valid UTF-8 sequence that `s` starts with, or 0. */
static size_t sequence_length(const unsigned char *s)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };

	if (*s < 0x80)
		return 1;
	if (*s < 0xc0 || *s >= 0xf8)
		return 0;

	const size_t length = 2U + (*s >= 0xe0) + (*s >= 0xf0);
	uint32_t code = *s & (0x7fU >> length);
	for (size_t i = 1; i < length; i++) {
		if ((s[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (s[i] & 0x3f);
	}
	return code < least[length] || code > 0x10ffff || (code >> 11) == 0x1b ? 0 : length;
}

char *encoding_repair(const char *text)
{
	struct buf out = { 0 };

	for (const unsigned char *s = (const unsigned char *)text; *s;) {
		size_t length = sequence_length(s);

		if (length)
			buf_add(&out, s, length);
		else
			put_code_point(&out, *s);
		s += length ? length : 1;
	}
	return buf_take(&out);
}

static void decode_utf16(struct buf *text, bool big_endian)
{
	const unsigned char *s = (const unsigned char *)text->data;
	struct buf out = { 0 };
	uint32_t high = 0;

	for (size_t i = 0; i + 1 < text->length; i += 2) {
		uint32_t unit = (uint32_t)s[i + !big_endian] << 8 | s[i + big_endian];

		if (high && (unit >> 10) == 0x37)
			unit = 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff));
		high = (unit >> 10) == 0x36 ? unit : 0;
		if (!high)
			put_code_point(&out, unit);
	}
	buf_release(text);
	*text = out;
}

bool encoding_normalize(struct buf *text)
{
	const unsigned char *s = (const unsigned char *)buf_text(text);

	if (text->length >= 2 && text->length % 2 == 0) {
		if ((s[0] == 0xff && s[1] == 0xfe) || (s[0] && !s[1]))
			decode_utf16(text, false);
		else if ((s[0] == 0xfe && s[1] == 0xff) || (!s[0] && s[1]))
			decode_utf16(text, true);
	}
	if (strlen(buf_text(text)) != text->length)
		return false;

	SCOPED_STR valid = encoding_repair(buf_text(text));
	const char *unmarked = text_after(valid, "\xef\xbb\xbf");
	SCOPED_STR without_crlf = text_replace(unmarked ? unmarked : valid, "\r\n", "\n");
	SCOPED_STR without_cr = text_replace(without_crlf, "\r", "\n");

	buf_release(text);
	buf_puts(text, without_cr);
	return true;
}
