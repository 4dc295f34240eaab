// Prints the version of the compiler that built it. It needs no GPU, only a working toolkit.
#include <cuda_fp16.h>
#include <stdio.h>

__global__ void halve(__half *values)
{
	values[threadIdx.x] = __float2half(__half2float(values[threadIdx.x]) / 2);
}

int main()
{
	int devices = 0;

	cudaGetDeviceCount(&devices);
	printf("built by %d.%d\n", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__);
	return 0;
}
