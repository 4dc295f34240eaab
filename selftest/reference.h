#ifndef CUDAENV_SELFTEST_REFERENCE_H
#define CUDAENV_SELFTEST_REFERENCE_H

#include <vector>

// a[i] * b[i] + i, on the CPU.
std::vector<float> reference_multiply_add(const std::vector<float> &a, const std::vector<float> &b);

#endif
