"""Builds a PyTorch CUDA extension with whatever toolkit is active, and checks its result."""

import os

import torch
from torch.utils import cpp_extension

SOURCE = """
__global__ void square(const float *in, float *out) {
    out[threadIdx.x] = in[threadIdx.x] * in[threadIdx.x];
}

torch::Tensor squares(torch::Tensor in) {
    auto out = torch::empty_like(in);
    square<<<1, in.numel()>>>(in.data_ptr<float>(), out.data_ptr<float>());
    return out;
}
"""

assert "/versions/" in cpp_extension.CUDA_HOME, cpp_extension.CUDA_HOME
module = cpp_extension.load_inline(
    "squares", "torch::Tensor squares(torch::Tensor in);", SOURCE, functions=["squares"]
)
values = torch.randint(-99, 99, (256,)).float()
assert torch.equal(module.squares(values.cuda()).cpu(), values * values)
print("extension is right, built for", os.environ["TORCH_CUDA_ARCH_LIST"])
