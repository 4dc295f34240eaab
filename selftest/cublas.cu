// A matrix product with cuBLAS.
#include "harness.h"

#include <cublas_v2.h>

static void exercise()
{
	const int n = 64;
	const std::vector<float> a = random_values(n * n);
	const std::vector<float> b = random_values(n * n);
	std::vector<float> expected(n * n);
	float *product = to_gpu(random_values(n * n));
	const float one = 1;
	const float zero = 0;
	cublasHandle_t handle = nullptr;

	// cuBLAS stores matrices column by column.
	for (int column = 0; column < n; column++)
		for (int row = 0; row < n; row++)
			for (int k = 0; k < n; k++)
				expected[column * n + row] += a[k * n + row] * b[column * n + k];
	check_library(cublasCreate(&handle), "cublasCreate");
	check_library(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, to_gpu(a), n,
				  to_gpu(b), n, &zero, product, n),
		      "cublasSgemm");
	expect(product, expected);
}
