// The least that runs a kernel: what a switch's time is compared with.
__global__ void set(int *value)
{
	*value = 1;
}

int main()
{
	int *on_gpu = nullptr;
	int value = 0;

	cudaMalloc(&on_gpu, sizeof(value));
	set<<<1, 1>>>(on_gpu);
	cudaMemcpy(&value, on_gpu, sizeof(value), cudaMemcpyDeviceToHost);
	return value != 1;
}
