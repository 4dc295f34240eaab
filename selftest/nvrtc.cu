// A kernel that NVRTC compiles at run time. The driver is loaded by hand, so that this program
// starts on a machine that has none.
#include "harness.h"
#include "reference.h"

#include <cuda.h>
#include <dlfcn.h>
#include <nvrtc.h>

#include <string>

#define DRIVER(function) reinterpret_cast<decltype(&(function))>(driver_function(#function))

static const char source[] =
	"extern \"C\" __global__ void multiply_add(const float *a, const float *b, float *out)\n"
	"{\n"
	"	out[threadIdx.x] = a[threadIdx.x] * b[threadIdx.x] + threadIdx.x;\n"
	"}\n";

static void *driver_function(const char *name)
{
	void *function = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name);

	check_cuda(function ? cudaSuccess : cudaErrorInsufficientDriver, name);
	return function;
}

// Machine code where NVRTC can make it for this GPU, since an older driver cannot compile its PTX.
static std::vector<char> compile()
{
	nvrtcProgram program = nullptr;
	std::vector<char> image;
	size_t size = 0;
	int device = 0;

	check_cuda(cudaGetDevice(&device), "cudaGetDevice");
	check_library(nvrtcCreateProgram(&program, source, "selftest.cu", 0, nullptr, nullptr),
		      "nvrtcCreateProgram");
#if CUDA_VERSION >= 11010
	const std::string exact = "--gpu-architecture=sm_" + std::to_string(capability(device));
	const char *options[] = { exact.c_str() };

	if (nvrtcCompileProgram(program, 1, options) == NVRTC_SUCCESS) {
		check_library(nvrtcGetCUBINSize(program, &size), "nvrtcGetCUBINSize");
		image.resize(size);
		check_library(nvrtcGetCUBIN(program, image.data()), "nvrtcGetCUBIN");
		return image;
	}
#endif
	check_library(nvrtcCompileProgram(program, 0, nullptr), "nvrtcCompileProgram");
	check_library(nvrtcGetPTXSize(program, &size), "nvrtcGetPTXSize");
	image.resize(size);
	check_library(nvrtcGetPTX(program, image.data()), "nvrtcGetPTX");
	return image;
}

static void exercise()
{
	const unsigned threads = 256;
	const std::vector<float> a = random_values(threads);
	const std::vector<float> b = random_values(threads);
	float *buffers[] = { to_gpu(a), to_gpu(b), to_gpu(random_values(threads)) };
	void *arguments[] = { &buffers[0], &buffers[1], &buffers[2] };
	CUmodule module = nullptr;
	CUfunction kernel = nullptr;

	check_cuda(DRIVER(cuModuleLoadData)(&module, compile().data()), "cuModuleLoadData");
	check_cuda(DRIVER(cuModuleGetFunction)(&kernel, module, "multiply_add"),
		   "cuModuleGetFunction");
	check_cuda(DRIVER(cuLaunchKernel)(kernel, 1, 1, 1, threads, 1, 1, 0, nullptr, arguments,
					  nullptr),
		   "cuLaunchKernel");
	expect(buffers[2], reference_multiply_add(a, b));
}
