#include "host/compiler.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/tree.h"

#include <stdlib.h>
#include <string.h>

enum { IDENTIFY_SECONDS = 30, OLDEST_GCC = 5 };

int compiler_identify(struct compiler *compiler, const char *path,
		      const struct environment *environment, struct error *err)
{
	static const char *const macros[] = { "#define __GNUC__ ", "#define __GNUC_MINOR__ ",
					      "#define __GNUC_PATCHLEVEL__ " };
	const char *const argv[] = { path, "-x", "c++", "-E", "-dM", "/dev/null", NULL };
	const struct process process = { .argv = argv,
					 .environment = environment->entries.items,
					 .dir = "/",
					 .seconds = IDENTIFY_SECONDS };
	SCOPED(outcome) outcome = { 0 };

	if (process_run(&process, &outcome, err) < 0)
		return -1;
	for (size_t i = 0; i < COUNT_OF(macros); i++) {
		const char *line = strstr(buf_text(&outcome.output), macros[i]);

		if (outcome.code || !line)
			return 0;
		compiler->version.part[i] = (unsigned)strtoul(line + strlen(macros[i]), NULL, 10);
	}
	compiler->version.count = COUNT_OF(macros);
	compiler->clang = strstr(buf_text(&outcome.output), "#define __clang__ ");
	compiler->path = xstrdup(path);
	return 0;
}

int compiler_default(struct compiler *compiler, const struct environment *environment,
		     struct error *err)
{
	SCOPED_STR path = path_find_program(environment_get(environment, "PATH"), "gcc");

	return path ? compiler_identify(compiler, path, environment, err) : 0;
}

int compiler_search(struct compiler *compiler, const struct environment *environment,
		    struct version newest, struct error *err)
{
	SCOPED(strlist) dirs = { 0 };
	SCOPED(strlist) paths = { 0 };

	strlist_split(&dirs, environment_get(environment, "PATH"), ":");
	strlist_split(&dirs, "/opt/rh/gcc-toolset-*/root/usr/bin /opt/rh/devtoolset-*/root/usr/bin",
		      " ");
	for (size_t i = 0; i < dirs.count; i++) {
		SCOPED_STR plain = path_join(dirs.items[i], "g++");
		SCOPED_STR numbered = path_join(dirs.items[i], "g++-[0-9]*");

		if (*plain == '/') {
			tree_glob(plain, &paths);
			tree_glob(numbered, &paths);
		}
	}
	for (size_t i = 0; i < paths.count; i++) {
		SCOPED(compiler) candidate = { 0 };
		SCOPED_STR for_c = compiler_for_c(paths.items[i]);

		if (path_is_program(for_c) &&
		    compiler_identify(&candidate, paths.items[i], environment, err) < 0)
			return -1;
		if (compiler_fits(&candidate, newest) &&
		    version_compare(candidate.version, compiler->version) > 0) {
			compiler_release(compiler);
			*compiler = candidate;
			candidate.path = NULL;
		}
	}
	return 0;
}

bool compiler_fits(const struct compiler *compiler, struct version newest)
{
	return compiler->path && !compiler->clang &&
	       version_within(compiler->version, (struct version){ { OLDEST_GCC }, 1 }, newest);
}

void compiler_release(struct compiler *compiler)
{
	free(compiler->path);
	*compiler = (struct compiler){ 0 };
}

char *compiler_for_c(const char *path)
{
	SCOPED_STR dir = path_parent(path);
	SCOPED_STR name = text_replace(path_name(path), "g++", "gcc");

	return path_join(dir, name);
}

char *compiler_system_cxx(const struct environment *environment)
{
	const char *list = environment_get(environment, "PATH");
	char *path = path_find_program(list, "c++");

	return path ? path : path_find_program(list, "g++");
}

char *compiler_stamp(const struct toolchain *toolchain, const struct environment *environment)
{
	static const char *const names[] = { "gcc", "g++", "c++" };
	static const char *const variables[] = { "NVCC_CCBIN", "NVCC_PREPEND_FLAGS",
						 "NVCC_APPEND_FLAGS", "CPATH",
						 "CPLUS_INCLUDE_PATH" };
	struct buf stamp = { 0 };

	if (toolchain->receipt.compiler)
		buf_puts(&stamp, file_stamp(toolchain->receipt.compiler).s);
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		SCOPED_STR path = path_find_program(environment_get(environment, "PATH"), names[i]);

		buf_printf(&stamp, " %s %s", path ? path : "-", path ? file_stamp(path).s : "");
	}
	for (size_t i = 0; i < COUNT_OF(variables); i++) {
		const char *value = environment_get(environment, variables[i]);

		buf_printf(&stamp, " %s", value ? value : "-");
	}
	buf_puts(&stamp, file_stamp("/usr/include/math.h").s);
	return buf_take(&stamp);
}

struct version compiler_limit_of(const char *home)
{
	static const char test[] = "#if __GNUC__ > ";
	SCOPED_STR path = path_join(home, "include/crt/host_config.h");
	SCOPED_STR header = file_peek(path);
	const char *line = header ? strstr(header, test) : NULL;
	struct version limit = { 0 };

	if (line)
		version_scan(line + strlen(test), &limit);
	return limit;
}
