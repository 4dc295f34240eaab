# With PACKAGE set, the flags come from pkg-config; otherwise from CUDA_HOME.
CUDA_FLAGS = $(if $(PACKAGE),$(shell pkg-config --cflags --libs $(PACKAGE)), \
	-I$(CUDA_HOME)/include -L$(CUDA_HOME)/lib64 -lcudart)

mixed: main.cpp kernels.o
	$(CXX) -o $@ $^ $(CUDA_FLAGS)

kernels.o: kernels.cu
	nvcc -c -o $@ $<
