/* The place where selftest programs are built and run, shared by the selftest's stages. */
#ifndef CUDAENV_PROVE_RIG_H
#define CUDAENV_PROVE_RIG_H

#include "base/process.h"
#include "host/verdict.h"
#include "prove/selftest.h"

struct rig {
	const struct context *context;
	const struct toolchain *toolchain;
	struct selftest_options options;
	struct environment environment; /* the user's once the toolchain is active, made safe */
	struct strlist architectures; /* of the GPUs that it can run on; may be empty */
	char *dir; /* private; the children's working directory is empty when they start */
};

int rig_open(struct rig *rig, const struct context *context, const struct selection *selection,
	     struct selftest_options options, struct error *err);
void rig_release(struct rig *rig);
/* Runs a child in a fresh directory below the rig's, or in `dir` if that is given. */
int rig_run(const struct rig *rig, struct process process, struct outcome *outcome,
	    struct error *err);
/* The lowest compute capability that the toolchain supports. */
unsigned rig_oldest_gpu(const struct rig *rig);

void stage_end(struct stage *stage, enum result result, const char *format, ...) PRINTF_LIKE(3, 4);
/* Fails a stage because a tool did. */
void stage_fail_with(struct stage *stage, const char *tool, const struct outcome *outcome);
/* Ends a stage by what a program reported: see selftest/harness.h. */
void stage_judge(struct stage *stage, const struct rig *rig, const struct outcome *outcome);

struct program {
	const char *name;
	const char *source; /* in the shipped selftest directory */
	const char *libraries; /* separated by spaces */
	const char *header; /* it is skipped if the toolchain lacks this; may be NULL */
	bool only_ptx;
};

/* Builds a program or finds it in the cache. Ends `stage`; `binary` is set if it passed. */
int program_build(const struct program *program, const struct rig *rig, struct stage *stage,
		  char **binary, struct error *err);
int program_run(const char *binary, const struct rig *rig, struct stage *stage, struct error *err);

/* The kernel stage of --runtime-only: ptxas and the driver API, with no host compiler. */
int runtime_only_run(const struct rig *rig, struct stage *stage, struct error *err);

#endif
