#include "select/selection.h"

#include "base/file.h"
#include "base/path.h"
#include "base/system.h"
#include "base/tree.h"

#include <stdlib.h>

char *global_get(const struct root *root)
{
	SCOPED_STR link = root_path(root, "current");
	SCOPED_STR target = path_read_link(link);

	if (!target)
		return NULL;

	SCOPED_STR path = path_join(*target == '/' ? "" : root->path, target);
	return path_normalize(path);
}

int global_set(const struct root *root, const struct toolchain *toolchain, struct error *err)
{
	SCOPED_STR link = root_path(root, "current");

	if (!toolchain)
		return file_remove(link, err);
	if (tree_make(root->path, err) < 0)
		return -1;
	return file_replace_link(
		link, toolchain->site ? toolchain->path : path_below(toolchain->path, root->path),
		err);
}

/* Adds to a "not installed" error what asked for the toolchain. */
static int blame_source(const struct selection *selection, struct error *err)
{
	const struct error cause = *err;

	if (cause.status != STATUS_NOT_FOUND || !selection->source)
		return -1;
	fail(err, cause.status, "%s (set by %s)", cause.message, selection->source);
	return error_hint(err, "%s",
			  selection->origin == ORIGIN_PROJECT ? "run 'cudaenv install'"
							      : cause.hint);
}

static int find(struct selection *selection, const struct root *root, const struct request *request,
		struct error *err)
{
	if (request->spec.system || toolchain_find(&selection->toolchain, root, request, err) == 0)
		return 0;
	return blame_source(selection, err);
}

static int from_text(struct selection *selection, const struct root *root, const char *text,
		     struct error *err)
{
	struct request request = { 0 };

	if (spec_parse(&request.spec, text, err) < 0)
		return selection->source ? error_context(err, "%s", selection->source) : -1;
	return find(selection, root, &request, err);
}

static int from_project(struct selection *selection, const struct root *root, struct error *err)
{
	SCOPED(request) demand = { 0 };

	selection->origin = ORIGIN_PROJECT;
	selection->source = path_join(selection->project.dir, PIN_FILE);
	if (project_load(&selection->project, err) < 0 ||
	    project_demand(&selection->project, &demand, err) < 0)
		return -1;
	return find(selection, root, &demand, err);
}

static int from_global(struct selection *selection, const struct root *root, struct error *err)
{
	SCOPED_STR path = global_get(root);

	selection->origin = path ? ORIGIN_GLOBAL : ORIGIN_NONE;
	if (!path)
		return 0;
	selection->source = root_path(root, "current");
	if (path_is_dir(path))
		return toolchain_open(&selection->toolchain, root, path, err);
	fail(err, STATUS_NOT_FOUND, "the global toolchain %s is not installed", path_name(path));
	return error_hint(err, "run 'cudaenv global VERSION' or 'cudaenv global --unset'");
}

int selection_resolve(struct selection *selection, const struct root *root, const char *argument,
		      struct error *err)
{
	const char *variable = system_variable(VERSION_VARIABLE);

	if (argument) {
		selection->origin = ORIGIN_ARGUMENT;
		return from_text(selection, root, argument, err);
	}
	if (variable) {
		selection->origin = ORIGIN_VARIABLE;
		selection->source = xstrdup(VERSION_VARIABLE);
		return from_text(selection, root, variable, err);
	}
	project_locate(&selection->project);
	return selection->project.dir ? from_project(selection, root, err)
				      : from_global(selection, root, err);
}

int selection_require(struct selection *selection, const struct root *root, const char *argument,
		      struct error *err)
{
	if (selection_resolve(selection, root, argument, err) < 0)
		return -1;
	if (selection->toolchain.path)
		return 0;
	fail(err, STATUS_NOT_FOUND, "no toolchain is selected");
	return error_hint(err,
			  "name a version, or run 'cudaenv use VERSION'; 'cudaenv adopt' makes "
			  "the system's toolkit selectable");
}

const char *selection_name(const struct selection *selection)
{
	return selection->toolchain.path ? selection->toolchain.name : "system";
}

const char *origin_name(enum origin origin)
{
	static const char *const names[] = { [ORIGIN_ARGUMENT] = "argument",
					     [ORIGIN_VARIABLE] = "shell",
					     [ORIGIN_PROJECT] = "project",
					     [ORIGIN_GLOBAL] = "global",
					     [ORIGIN_NONE] = "none" };

	return names[origin];
}

void selection_release(struct selection *selection)
{
	free(selection->source);
	project_release(&selection->project);
	toolchain_release(&selection->toolchain);
	*selection = (struct selection){ 0 };
}
