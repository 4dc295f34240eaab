#ifndef SAMPLE_KERNELS_H
#define SAMPLE_KERNELS_H

#include <string>

std::string describe_kernels(int count);

#endif
