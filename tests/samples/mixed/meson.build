project('mixed', 'cpp', 'cuda')
executable('mixed', 'main.cpp', 'kernels.cu', dependencies: dependency('cuda', modules: ['cudart']))
