// The CUDA half. It uses a system header, Thrust and the C++ library, as real projects do.
#include "kernels.h"

#include <thrust/version.h>
#include <zlib.h>

#include <sstream>

__global__ void wave(double *values)
{
	values[threadIdx.x] = sinpi(values[threadIdx.x]) * rsqrt(2.0 + THRUST_MAJOR_VERSION);
}

std::string describe_kernels(int count)
{
	std::ostringstream text;

	text << count + Z_OK << " kernels by nvcc " << __CUDACC_VER_MAJOR__ << '.'
	     << __CUDACC_VER_MINOR__;
	return text.str();
}
