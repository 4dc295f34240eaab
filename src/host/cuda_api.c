#include "host/cuda_api.h"

#include "base/strlist.h"

#include <dlfcn.h>
#include <string.h>

enum { ATTRIBUTE_MAJOR = 75, ATTRIBUTE_MINOR = 76 };

bool load_functions(const char *library, const char *names, void *const *slots)
{
	void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
	SCOPED(strlist) list = { 0 };

	strlist_split(&list, names, " ");
	for (size_t i = 0; handle && i < list.count; i++) {
		void *function = dlsym(handle, list.items[i]);

		if (!function)
			return false;
		memcpy(slots[i], &function, sizeof(function));
	}
	return handle;
}

bool cuda_api_load(struct cuda_api *api, const char *library)
{
	void *const slots[] = { &api->init,	   &api->device_count,	   &api->device_get,
				&api->device_name, &api->device_attribute, &api->context_retain,
				&api->context_set, &api->module_load,	   &api->module_function,
				&api->allocate,	   &api->copy_in,	   &api->copy_out,
				&api->launch };

	return load_functions(library,
			      "cuInit cuDeviceGetCount cuDeviceGet cuDeviceGetName "
			      "cuDeviceGetAttribute cuDevicePrimaryCtxRetain cuCtxSetCurrent "
			      "cuModuleLoad cuModuleGetFunction cuMemAlloc_v2 "
			      "cuMemcpyHtoD_v2 cuMemcpyDtoH_v2 cuLaunchKernel",
			      slots);
}

int cuda_api_device(const struct cuda_api *api, int ordinal, struct cuda_device *device)
{
	int major = 0;
	int minor = 0;
	int code = api->device_get(&device->handle, ordinal);

	if (!code)
		code = api->device_attribute(&major, ATTRIBUTE_MAJOR, device->handle);
	if (!code)
		code = api->device_attribute(&minor, ATTRIBUTE_MINOR, device->handle);
	if (!code)
		code = api->device_name(device->name, sizeof(device->name), device->handle);
	device->sm = (unsigned)(major * 10 + minor);
	return code;
}
