// Prints the versions of the add-ons that it loads, after making cuDNN load one of its parts.
#include <cudnn.h>
#ifdef WITH_NCCL
#include <nccl.h>
#endif

#include <stdio.h>

int main()
{
	cudnnTensorDescriptor_t tensor = nullptr;

	if (cudnnCreateTensorDescriptor(&tensor) != CUDNN_STATUS_SUCCESS)
		return 1;
	printf("cudnn %zu\n", cudnnGetVersion());
#ifdef WITH_NCCL
	int version = 0;

	ncclGetVersion(&version);
	printf("nccl %d\n", version);
#endif
	return 0;
}
