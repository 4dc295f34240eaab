/*
 * A libcuda.so.1 for GPUs that no test machine has. It "runs" the --runtime-only kernel on the CPU.
 *
 *   FAKE_CUDA    what cuDriverGetVersion reports, as in 12020
 *   FAKE_GPUS    their compute capabilities, as in "70 90"
 *   FAKE_ERROR   what creating a context fails with; FAKE_INIT_ERROR, what cuInit does
 *   FAKE_WRONG   any value: one element of the result is wrong
 *   FAKE_LOG     a file that gets a line for each cuInit and each launch
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NO_DEVICE = 100, INVALID_IMAGE = 200, ATTRIBUTE_MAJOR = 75 };

static int nth_number(const char *variable, int index)
{
	char *text = getenv(variable);
	long number = 0;

	for (int i = 0; text && i <= index; i++)
		number = strtol(text, &text, 10);
	return (int)number;
}

static void note(const char *event)
{
	const char *path = getenv("FAKE_LOG");
	FILE *log = path ? fopen(path, "a") : NULL;

	if (log) {
		fprintf(log, "%s\n", event);
		fclose(log);
	}
}

int cuDriverGetVersion(int *version)
{
	*version = nth_number("FAKE_CUDA", 0);
	return 0;
}

int cuDeviceGetCount(int *count)
{
	for (*count = 0; nth_number("FAKE_GPUS", *count);)
		++*count;
	return 0;
}

int cuInit(unsigned flags)
{
	const char *visible = getenv("CUDA_VISIBLE_DEVICES");

	note("init");
	if (getenv("FAKE_INIT_ERROR"))
		return nth_number("FAKE_INIT_ERROR", 0);
	return flags || !nth_number("FAKE_GPUS", 0) || (visible && !*visible) ? NO_DEVICE : 0;
}

int cuDeviceGet(int *device, int ordinal)
{
	*device = ordinal;
	return 0;
}

int cuDeviceGetName(char *name, int size, int device)
{
	snprintf(name, (size_t)size, "Fake GPU %d", nth_number("FAKE_GPUS", device));
	return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
	const int sm = nth_number("FAKE_GPUS", device);

	*value = attribute == ATTRIBUTE_MAJOR ? sm / 10 : sm % 10;
	return 0;
}

int cuDevicePrimaryCtxRetain(void **context, int device)
{
	(void)device;
	*context = NULL;
	return nth_number("FAKE_ERROR", 0);
}

int cuCtxSetCurrent(void *context)
{
	(void)context;
	return 0;
}

/* Takes machine code that ptxas really made, or PTX. */
int cuModuleLoad(void **module, const char *path)
{
	FILE *image = fopen(path, "r");
	const int first = image ? fgetc(image) : EOF;

	if (image)
		fclose(image);
	*module = NULL;
	return first == 0x7f || first == '/' ? 0 : INVALID_IMAGE;
}

int cuModuleGetFunction(void **function, void *module, const char *name)
{
	*function = module;
	return strcmp(name, "multiply_add") != 0;
}

int cuMemAlloc_v2(void **address, size_t bytes)
{
	*address = malloc(bytes);
	return 0;
}

int cuMemcpyHtoD_v2(void *to, const void *from, size_t bytes)
{
	memcpy(to, from, bytes);
	return 0;
}

int cuMemcpyDtoH_v2(void *to, const void *from, size_t bytes)
{
	return cuMemcpyHtoD_v2(to, from, bytes);
}

int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
		   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
		   void *stream, uint32_t ***arguments, void **extra)
{
	uint32_t *out = *arguments[2];

	note("launch");
	for (uint32_t i = 0; i < grid_x * grid_y * grid_z * block_x * block_y * block_z; i++)
		out[i] = (*arguments[0])[i] * (*arguments[1])[i] + i;
	out[7] += getenv("FAKE_WRONG") != NULL;
	return function || shared || stream || extra;
}
