/* The part of the CUDA driver API that cudaenv calls, loaded at run time. */
#ifndef CUDAENV_HOST_CUDA_API_H
#define CUDAENV_HOST_CUDA_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Every call returns 0 or a CUDA error code. */
struct cuda_api {
	int (*init)(unsigned flags);
	int (*device_count)(int *count);
	int (*device_get)(int *device, int ordinal);
	int (*device_name)(char *name, int size, int device);
	int (*device_attribute)(int *value, int attribute, int device);
	int (*context_retain)(void **context, int device);
	int (*context_set)(void *context);
	int (*module_load)(void **module, const char *path);
	int (*module_function)(void **function, void *module, const char *name);
	int (*allocate)(uint64_t *address, size_t bytes);
	int (*copy_in)(uint64_t to, const void *from, size_t bytes);
	int (*copy_out)(void *to, uint64_t from, size_t bytes);
	int (*launch)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
		      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
		      void *stream, void **arguments, void **extra);
};

struct cuda_device {
	int handle;
	unsigned sm;
	char name[96];
};

bool cuda_api_load(struct cuda_api *api, const char *library);
int cuda_api_device(const struct cuda_api *api, int ordinal, struct cuda_device *device);

/* Loads a library and looks its functions up. `names` are separated by spaces. */
bool load_functions(const char *library, const char *names, void *const *slots);

#endif
