/*
 * Where the rest of this installation is. Everything is found relative to the running program, so
 * an installed tree can be moved, and a build directory works without being installed.
 */
#ifndef CUDAENV_BASE_SELF_H
#define CUDAENV_BASE_SELF_H

/* The caller frees these. */
char *self_program(void);
char *self_launcher(void);
char *self_unchanged(void);
/* A shipped file, such as "manifests/profiles.yaml". */
char *self_data(const char *name);

#endif
