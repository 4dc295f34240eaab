cmake_minimum_required(VERSION 3.18)
project(mixed CXX CUDA)

find_package(CUDAToolkit REQUIRED)
find_library(CUDNN cudnn NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)

add_executable(mixed main.cpp kernels.cu)
set_target_properties(mixed PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
target_link_libraries(mixed CUDA::cudart)
if(CUDNN)
	target_compile_definitions(mixed PRIVATE WITH_CUDNN)
	target_link_libraries(mixed ${CUDNN})
endif()
