#include "base/self.h"

#include "base/alloc.h"
#include "base/path.h"
#include "base/text.h"

#include <sys/auxv.h>

#define LAUNCHER "cudaenv-shim"
#define UNCHANGED "cudaenv-unchanged"

static char *running_file(void)
{
	char *path = path_read_link("/proc/self/exe");

	/* A chroot may have no /proc. */
	if (!path)
		path = path_real((const char *)getauxval(AT_EXECFN)); /* NOLINT(*-int-to-ptr) */
	return path ? path : xstrdup(BINDIR "/cudaenv");
}

/* Translates a configured directory to where it is now; in a build directory, to `built`. */
static char *locate(const char *configured, const char *built, const char *name)
{
	SCOPED_STR running = running_file();
	SCOPED_STR here = path_parent(running);
	SCOPED_STR marker = path_join(here, "cudaenv-data");
	const bool helper = text_after(path_name(running), LAUNCHER) ||
			    text_after(path_name(running), UNCHANGED);
	SCOPED_STR from = path_normalize(helper ? PKGLIBEXECDIR : BINDIR);
	SCOPED_STR to = path_normalize(configured);
	SCOPED_STR way = path_exists(marker) ? xstrdup(built) : path_relative(from, to);
	SCOPED_STR path = xformat("%s/%s/%s", here, way, name);

	return path_normalize(path);
}

char *self_program(void)
{
	return locate(BINDIR, ".", "cudaenv");
}

char *self_launcher(void)
{
	return locate(PKGLIBEXECDIR, ".", LAUNCHER);
}

char *self_unchanged(void)
{
	return locate(PKGLIBEXECDIR, ".", UNCHANGED);
}

char *self_data(const char *name)
{
	return locate(PKGDATADIR, "cudaenv-data", name);
}
