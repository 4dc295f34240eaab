// The C++ half of a mixed program. It needs no GPU: it reports what it was built from and loaded.
#include "kernels.h"

#include <cuda_runtime_api.h>
#ifdef WITH_CUDNN
#include <cudnn.h>
#endif

#include <iostream>

int main()
{
	std::cout << describe_kernels(3) << ", headers " << CUDART_VERSION << ", "
		  << cudaGetErrorName(cudaSuccess) << '\n';
#ifdef WITH_CUDNN
	std::cout << "cudnn " << cudnnGetVersion() << '\n';
#endif
	return 0;
}
