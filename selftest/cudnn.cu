// A convolution with cuDNN, which makes it load its parts: linking to it proves little.
#include "harness.h"

#include <cudnn.h>

static const int side = 16;
static const int window = 3;
static const int out_side = side - window + 1;

static cudnnTensorDescriptor_t describe_image(int size)
{
	cudnnTensorDescriptor_t image = nullptr;

	check_library(cudnnCreateTensorDescriptor(&image), "cudnnCreateTensorDescriptor");
	check_library(cudnnSetTensor4dDescriptor(image, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 1,
						 size, size),
		      "cudnnSetTensor4dDescriptor");
	return image;
}

static std::vector<float> correlate(const std::vector<float> &image,
				    const std::vector<float> &weights)
{
	std::vector<float> out(out_side * out_side);

	for (int i = 0; i < out_side * out_side; i++)
		for (int k = 0; k < window * window; k++)
			out[i] += weights[k] * image[(i / out_side + k / window) * side +
						     i % out_side + k % window];
	return out;
}

static void exercise()
{
	const std::vector<float> image = random_values(side * side);
	const std::vector<float> weights = random_values(window * window);
	const std::vector<float> workspace(1 << 20);
	float *out = to_gpu(random_values(out_side * out_side));
	const float one = 1;
	const float zero = 0;
	cudnnHandle_t handle = nullptr;
	cudnnFilterDescriptor_t filter = nullptr;
	cudnnConvolutionDescriptor_t convolution = nullptr;

	check_library(cudnnCreate(&handle), "cudnnCreate");
	check_library(cudnnCreateFilterDescriptor(&filter), "cudnnCreateFilterDescriptor");
	check_library(cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 1, 1,
						 window, window),
		      "cudnnSetFilter4dDescriptor");
	check_library(cudnnCreateConvolutionDescriptor(&convolution),
		      "cudnnCreateConvolutionDescriptor");
	check_library(cudnnSetConvolution2dDescriptor(convolution, 0, 0, 1, 1, 1, 1,
						      CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT),
		      "cudnnSetConvolution2dDescriptor");
	check_library(cudnnConvolutionForward(handle, &one, describe_image(side), to_gpu(image),
					      filter, to_gpu(weights), convolution,
					      CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM,
					      to_gpu(workspace), workspace.size() * sizeof(float),
					      &zero, describe_image(out_side), out),
		      "cudnnConvolutionForward");
	expect(out, correlate(image, weights));
}
