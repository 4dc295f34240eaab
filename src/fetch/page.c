#include "fetch/page.h"

#include "base/file.h"
#include "base/path.h"
#include "base/tree.h"
#include "fetch/http.h"

struct sink {
	struct buf *page;
	size_t limit;
};

static size_t collect(char *bytes, size_t size, size_t count, void *context)
{
	struct sink *sink = context;

	if (sink->page->length + size * count >= sink->limit)
		return 0;
	buf_add(sink->page, bytes, size * count);
	return size * count;
}

static int from_server(struct sink *sink, const char *url, const struct config *config,
		       struct error *err)
{
	SCOPED(http) http = { 0 };

	if (http_open(&http, url, config_number(config, SETTING_STALL_SECONDS), collect, sink,
		      err) < 0)
		return -1;

	const CURLcode result = curl_easy_perform(http.handle);
	if (result == CURLE_OK)
		return 0;
	if (result == CURLE_WRITE_ERROR)
		TEXT_COPY(http.detail, "it is larger than an index can be");
	http_explain(&http, result, err);
	return -1;
}

static int from_directory(struct sink *sink, const char *path, struct error *err)
{
	SCOPED(strlist) names = { 0 };

	if (!path_is_dir(path)) {
		if (file_read(path, sink->limit, sink->page, err) == 0)
			return 0;
		err->status = STATUS_NETWORK;
		return -1;
	}
	tree_list(path, &names);
	for (size_t i = 0; i < names.count; i++)
		buf_printf(sink->page, "%s\n", names.items[i]);
	return 0;
}

int page_fetch(struct buf *page, const struct mirrors *mirrors, const struct config *config,
	       const char *path, size_t limit, struct error *err)
{
	struct sink sink = { page, limit };

	fail(err, STATUS_NETWORK, "cannot fetch %s while offline", path);
	for (size_t i = 0; i < mirrors->bases.count; i++) {
		SCOPED_STR location = path_join(mirrors->bases.items[i], path);

		buf_release(page);
		if ((location_is_local(location) ? from_directory(&sink, location, err)
						 : from_server(&sink, location, config, err)) == 0)
			return 0;
	}
	return -1;
}
