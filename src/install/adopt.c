#include "install/adopt.h"

#include "base/file.h"
#include "base/path.h"
#include "install/fit.h"
#include "install/install.h"
#include "select/shims.h"

#include <glob.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static bool is_toolkit(const char *home)
{
	SCOPED_STR nvcc = path_join(home, "bin/nvcc");
	SCOPED_STR header = path_join(home, "include/cuda_runtime_api.h");

	return path_is_program(nvcc) && path_is_file(header);
}

static bool is_toolchain(const char *home)
{
	SCOPED_STR receipt = path_join(home, RECEIPT_FILE);

	return path_exists(receipt);
}

void adopt_discover(struct strlist *homes)
{
	glob_t found;

	if (glob("{/usr/local/cuda,/usr/local/cuda-*,/opt/cuda}", GLOB_BRACE, NULL, &found) == 0) {
		for (size_t i = 0; i < found.gl_pathc; i++) {
			SCOPED_STR home = path_real(found.gl_pathv[i]);

			if (home && is_toolkit(home) && !is_toolchain(home))
				strlist_add_unique(homes, home);
		}
	}
	globfree(&found);
}

/* The text after `lead` in a file of the toolkit, read as a version. */
static struct version version_after(const char *home, const char *file, const char *lead)
{
	SCOPED_STR path = path_join(home, file);
	SCOPED_STR text = file_peek(path);
	const char *found = text ? strstr(text, lead) : NULL;
	struct version version = { 0 };

	if (found)
		version_scan(found + strlen(lead) + strspn(found + strlen(lead), " \t"), &version);
	return version;
}

static struct version version_in_json(const char *home)
{
	SCOPED_STR path = path_join(home, "version.json");
	SCOPED_STR text = file_peek(path);
	json_t *json = text ? json_loads(text, 0, NULL) : NULL;
	const char *value =
		json_string_value(json_object_get(json_object_get(json, "cuda"), "version"));
	struct version version = { 0 };

	if (value)
		version_parse(value, &version);
	json_decref(json);
	return version;
}

/* The runtime's header gives X.Y. The third part is taken from a version file that agrees. */
static struct version find_release(const char *home)
{
	const unsigned number =
		version_after(home, "include/cuda_runtime_api.h", "#define CUDART_VERSION").part[0];
	struct version release = { { number / 1000, number % 1000 / 10 }, 2 };
	struct version stated = version_in_json(home);

	if (!stated.count)
		stated = version_after(home, "version.txt", "CUDA Version");
	release.part[2] = version_matches(release, stated) ? stated.part[2] : 0;
	release.count = number >= 1000 ? 3 : 0;
	return release;
}

static int find_cudnn(struct receipt *receipt, struct error *err)
{
	static const char *const macros[] = { "#define CUDNN_MAJOR", "#define CUDNN_MINOR",
					      "#define CUDNN_PATCHLEVEL" };
	struct addon cudnn = { .name = "cudnn", .version.count = COUNT_OF(macros) };

	for (size_t i = 0; i < COUNT_OF(macros); i++)
		cudnn.version.part[i] =
			version_after(receipt->adopted, "include/cudnn_version.h", macros[i])
				.part[0];
	return cudnn.version.part[0] ? addons_put(&receipt->addons, &cudnn, err) : 0;
}

static int describe(struct receipt *receipt, const char *home, struct error *err)
{
	*receipt = (struct receipt){ .platform = platform_native(),
				     .source = SOURCE_FILE,
				     .adopted = path_real(home) };
	if (!receipt->adopted || !is_toolkit(receipt->adopted) ||
	    text_has_control(receipt->adopted) ||
	    !(receipt->release = find_release(receipt->adopted)).count) {
		fail(err, STATUS_USAGE, "'%s' is not a CUDA toolkit", home);
		return error_hint(
			err, "name the directory that has bin/nvcc and include/cuda_runtime_api.h");
	}
	if (is_toolchain(receipt->adopted)) {
		fail(err, STATUS_USAGE, "'%s' is a toolchain of cudaenv already", home);
		return error_hint(err, "to use the toolchains of another root, set site-root");
	}

	SCOPED_STR cublas = path_join(receipt->adopted, "include/cublas_v2.h");
	receipt->profile = path_exists(cublas) ? PROFILE_DEFAULT : PROFILE_MINIMAL;
	return find_cudnn(receipt, err);
}

int adopt(const char *home, const struct context *context, struct plan *plan, struct error *err)
{
	const struct supply supply = { .root = &context->root, .observer = context->observer };
	struct receipt *receipt = &plan->receipt;
	SCOPED(install_locks) locks = { 0 };

	if (describe(receipt, home, err) < 0 ||
	    install_lock(&locks, context, receipt->release, err) < 0 ||
	    fit_learn_gpu_codes(receipt, context, receipt->adopted, err) < 0 ||
	    fit_receipt(receipt, context, fit_configured_mode(context),
			fit_newest_gcc(context, receipt->release, receipt->adopted), err) < 0)
		return -1;
	plan->name = xformat("%s+" TAG_ADOPTED, version_text(receipt->release).s);

	SCOPED_STR path = root_path(&context->root, "versions/%s", plan->name);
	if (install_receipt(path, receipt, &supply, context, err) < 0)
		return -1;
	return shims_refresh(&context->root, err);
}
