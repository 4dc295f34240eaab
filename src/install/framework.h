/* --for: the CUDA that a Python framework needs. */
#ifndef CUDAENV_INSTALL_FRAMEWORK_H
#define CUDAENV_INSTALL_FRAMEWORK_H

#include "install/context.h"

/* `text` is "torch", "torch==2.0.1+cu118", "tensorflow==2.15", "jax" and so on. */
int framework_resolve(struct spec *spec, const struct context *context, const char *text,
		      struct error *err);

#endif
