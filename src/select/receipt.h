/*
 * A receipt says what a toolchain is made of. A plan is the receipt of a toolchain that does not
 * exist yet, and a toolchain can be assembled again from its receipt alone.
 */
#ifndef CUDAENV_SELECT_RECEIPT_H
#define CUDAENV_SELECT_RECEIPT_H

#include "select/artifact.h"
#include "select/platform.h"
#include "select/request.h"

#define RECEIPT_FILE ".cudaenv-receipt"

/* Holds the toolchain's choice of gcc, g++, cc and c++; nvcc.profile puts it first on PATH. */
#define HOST_BIN "host/bin"

/* Which GCC the toolchain's nvcc runs. */
enum compiler_kind {
	COMPILER_DEFAULT, /* whichever is first on PATH */
	COMPILER_SYSTEM, /* an installed one, named by `compiler` */
	COMPILER_MANAGED, /* the toolchain's own, from the archives of PRODUCT_GCC */
};

struct receipt {
	struct version release;
	const struct platform *platform;
	enum source source; /* the release's; an add-on may have another */
	enum profile profile;
	bool with_static;
	struct addons addons;
	struct strlist components; /* of the release */
	struct artifacts artifacts;
	struct strlist unverified; /* add-ons from files whose hash no manifest knows */
	char *adopted; /* the tree that an adopted toolchain stands for */

	enum compiler_kind compiler_kind;
	char *compiler; /* the system's g++; beside a managed GCC it only links, and may be NULL */
	struct version compiler_version;
	struct strlist patches; /* the functions that the math headers were made to declare as glibc
				   does */
	struct strlist gpu_codes; /* from nvcc, for a release that the tables do not know */
};

/* The oldest CUDA version that a driver must report. */
struct version receipt_driver(const struct receipt *receipt);
const char *compiler_kind_name(enum compiler_kind kind);
/* Whether the toolchain has all that the request asks for; tags are the caller's business. */
bool receipt_satisfies(const struct receipt *receipt, const struct request *request);

char *receipt_text(const struct receipt *receipt);
int receipt_load(struct receipt *receipt, const char *path, struct error *err);
void receipt_copy(struct receipt *copy, const struct receipt *receipt);
void receipt_release(struct receipt *receipt);

#endif
