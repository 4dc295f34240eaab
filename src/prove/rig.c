#include "prove/rig.h"

#include "base/file.h"
#include "base/path.h"
#include "base/system.h"
#include "base/tree.h"
#include "host/activation.h"

#include <stdlib.h>

static bool is_relative(const char *entry, const void *context)
{
	(void)context;
	return *entry != '/';
}

int rig_open(struct rig *rig, const struct context *context, const struct selection *selection,
	     struct selftest_options options, struct error *err)
{
	static const char *const search_paths[] = { "PATH",	      "LD_LIBRARY_PATH",
						    "LIBRARY_PATH",   "CPATH",
						    "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
						    "COMPILER_PATH",  "LD_RUN_PATH" };
	const char *temporary = system_variable("TMPDIR");

	*rig = (struct rig){ context, &selection->toolchain, options, .dir = NULL };
	environment_inherit(&rig->environment);
	activation_apply(&context->root, selection, &context->machine.driver, &rig->environment);
	for (size_t i = 0; i < COUNT_OF(search_paths); i++)
		environment_filter(&rig->environment, search_paths[i], is_relative, NULL);
	/* nvcc's scratch files go with the directory, even if it is killed. */
	environment_set(&rig->environment, "TMPDIR", ".");
	/* One kernel starts faster without several work queues and without every module. */
	environment_set(&rig->environment, "CUDA_DEVICE_MAX_CONNECTIONS", "1");
	environment_set(&rig->environment, "CUDA_MODULE_LOADING", "LAZY");
	if (!options.without_gpu)
		verdict_architectures(&context->catalog.tables, &rig->toolchain->receipt,
				      &context->machine.gpus, &rig->architectures);

	const bool usable = temporary && *temporary == '/' && path_is_dir(temporary);
	SCOPED_STR dir = path_join(usable ? temporary : "/tmp", "cudaenv-XXXXXX");
	if (!mkdtemp(dir))
		return fail_errno(err, "cannot create '%s'", dir);
	rig->dir = take_string(&dir);
	return 0;
}

void rig_release(struct rig *rig)
{
	struct error ignored;

	if (rig->dir)
		tree_remove(rig->dir, &ignored);
	free(rig->dir);
	environment_release(&rig->environment);
	strlist_release(&rig->architectures);
}

int rig_run(const struct rig *rig, struct process process, struct outcome *outcome,
	    struct error *err)
{
	SCOPED_STR fresh = xformat("%s/run-%08x", rig->dir, system_random());

	if (!process.dir) {
		if (tree_make(fresh, err) < 0)
			return -1;
		process.dir = fresh;
	}
	process.environment = rig->environment.entries.items;
	return process_run(&process, outcome, err);
}

unsigned rig_oldest_gpu(const struct rig *rig)
{
	unsigned oldest = 0;

	for (size_t i = 0; i < rig->architectures.count; i++) {
		const unsigned sm = (unsigned)strtoul(rig->architectures.items[i], NULL, 10);

		if (!oldest || sm < oldest)
			oldest = sm;
	}
	return oldest;
}
