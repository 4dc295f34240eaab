#include "store/fittings.h"

#include "base/file.h"
#include "base/path.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define NVCC_PROFILE "bin/nvcc.profile"

int fittings_read(const struct blueprint *blueprint, const char *path, struct buf *text,
		  struct error *err)
{
	const struct piece *piece = blueprint_find(blueprint, path);

	/* Stored files and the links of an adopted toolchain both name a file by its full path. */
	return piece && *piece->content == '/' ? file_read(piece->content, MIB, text, err) : 0;
}

/* conda's profile takes the target directory for the root, so it is replaced as a whole. */
static void write_standard_profile(const struct receipt *receipt, struct buf *profile)
{
	buf_puts(profile, "TOP = $(_HERE_)/..\n"
			  "CICC_PATH = $(TOP)/nvvm/bin\n"
			  "NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice\n"
			  "PATH += $(CICC_PATH):$(_HERE_):\n"
			  "INCLUDES += \"-I$(TOP)/$(_TARGET_DIR_)/include\" $(_SPACE_)\n");
	if (receipt->release.part[0] >= 13)
		buf_puts(profile, "SYSTEM_INCLUDES += \"-isystem\" "
				  "\"$(TOP)/$(_TARGET_DIR_)/include/cccl\" $(_SPACE_)\n");
	buf_puts(profile, "LIBRARIES =+ $(_SPACE_) \"-L$(TOP)/$(_TARGET_DIR_)/lib/stubs\" "
			  "\"-L$(TOP)/$(_TARGET_DIR_)/lib\"\n");
}

static int add_profile(struct blueprint *blueprint, const struct receipt *receipt,
		       struct error *err)
{
	SCOPED(buf) profile = { 0 };

	if (receipt->source != SOURCE_CONDA &&
	    fittings_read(blueprint, NVCC_PROFILE, &profile, err) < 0)
		return -1;
	if (!profile.length)
		write_standard_profile(receipt, &profile);
	/* This needs no variable, and the user's own -ccbin still wins. */
	if (receipt->compiler_kind != COMPILER_DEFAULT)
		buf_puts(&profile, "\nPATH += $(_HERE_)/../" HOST_BIN ":\n");
	blueprint_add(blueprint, PIECE_TEXT, NVCC_PROFILE, buf_text(&profile));
	return 0;
}

static int relocate_pc_file(struct blueprint *blueprint, const struct receipt *receipt,
			    const char *path, struct error *err)
{
	SCOPED(buf) before = { 0 };
	SCOPED(buf) after = { 0 };

	if (fittings_read(blueprint, path, &before, err) < 0)
		return -1;

	char *cursor = before.data;
	for (const char *line; (line = text_next_line(&cursor));) {
		if (text_after(line, "cudaroot="))
			buf_puts(&after, "cudaroot=${pcfiledir}/..\n");
		else if (text_after(line, "prefix="))
			buf_printf(&after, "prefix=${pcfiledir}/../%s\n",
				   receipt->platform->target);
		else
			buf_printf(&after, "%s\n", line);
	}
	blueprint_add(blueprint, PIECE_TEXT, path, buf_text(&after));
	return 0;
}

static int relocate_pc_files(struct blueprint *blueprint, const struct receipt *receipt,
			     struct error *err)
{
	for (size_t i = blueprint->count; i--;) {
		const char *path = blueprint->pieces[i].path;

		if (blueprint->pieces[i].kind == PIECE_STORED && path_below(path, "pkgconfig") &&
		    text_ends_with(path, ".pc") &&
		    relocate_pc_file(blueprint, receipt, path, err) < 0)
			return -1;
	}
	return 0;
}

static void add_version_file(struct blueprint *blueprint, const struct receipt *receipt)
{
	json_t *versions = json_pack("{s:{s:s, s:s}}", "cuda", "name", "CUDA SDK", "version",
				     version_text(receipt->release).s);

	for (size_t i = 0; i < receipt->artifacts.count; i++) {
		const struct artifact *artifact = &receipt->artifacts.items[i];

		if (!text_equal(artifact->product, PRODUCT_GCC))
			json_object_set_new(versions, artifact->component,
					    json_pack("{s:s, s:s}", "name", artifact->component,
						      "version", artifact->version));
	}

	SCOPED_STR json = json_dumps(versions, JSON_INDENT(3) | JSON_SORT_KEYS);
	SCOPED_STR text = xformat("%s\n", json);
	json_decref(versions);
	blueprint_add(blueprint, PIECE_TEXT, "version.json", text);
}

static void add_links(struct blueprint *blueprint, const struct receipt *receipt)
{
	SCOPED_STR include = path_join(receipt->platform->target, "include");
	SCOPED_STR lib = path_join(receipt->platform->target, "lib");
	SCOPED_STR nvtx = path_join(lib, "libnvToolsExt.so");
	SCOPED_STR nvtx_runtime = xformat("%s.1", nvtx);

	blueprint_add(blueprint, PIECE_LINK, "include", include);
	blueprint_add(blueprint, PIECE_LINK, "lib64", lib);
	/* conda leaves this one out, and PyTorch's older CMake files look for it. */
	if (blueprint_find(blueprint, nvtx_runtime) && !blueprint_find(blueprint, nvtx))
		blueprint_add(blueprint, PIECE_LINK, nvtx, path_name(nvtx_runtime));
}

int fittings_add(struct blueprint *blueprint, const struct receipt *receipt, struct error *err)
{
	SCOPED_STR receipt_file = receipt_text(receipt);

	if (!blueprint_find(blueprint, "bin/nvcc")) {
		fail(err, STATUS_CORRUPT, "CUDA %s has no bin/nvcc in %s",
		     version_text(receipt->release).s,
		     receipt->adopted ? receipt->adopted : "its archives");
		return error_hint(err, receipt->adopted
					       ? "if that toolkit is gone, uninstall its toolchain"
					       : "check where its manifest came from");
	}
	if (add_profile(blueprint, receipt, err) < 0 ||
	    relocate_pc_files(blueprint, receipt, err) < 0 ||
	    fittings_add_compiler(blueprint, receipt, err) < 0 ||
	    fittings_patch_headers(blueprint, receipt, err) < 0)
		return -1;
	add_links(blueprint, receipt);
	add_version_file(blueprint, receipt);
	blueprint_add(blueprint, PIECE_TEXT, RECEIPT_FILE, receipt_file);
	return 0;
}
