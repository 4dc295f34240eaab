# The add-ons, as data.
#
#   component  its key in NVIDIA's index
#   prefix     where the index's paths start, below the base of the nvidia source
#   listed     whether NVIDIA serves indexes there, for `cudaenv update`
#   needs      components of the release that it loads, installed with it whatever the profile
#   avoid      versions that are taken only when named in full
#   cuda       the CUDA versions of builds whose index does not say
#   gpus       the compute capabilities that a range of versions supports
format: 1
addons:
  cudnn:
    title: cuDNN
    component: cudnn
    prefix: cudnn/redist/
    listed: true
    needs: [libcublas, cuda_nvrtc]
    avoid: ["9.10.0"] # it broke the ABI
    gpus:
      - {from: "8.9", to: "9.5", oldest: 50, newest: 90}
      - {from: "9.6", to: "9.10", oldest: 50}
      - {from: "9.11", oldest: 75}
  cusparselt:
    title: cuSPARSELt
    component: libcusparse_lt
    prefix: cusparselt/redist/
    listed: true
    needs: [libcusparse, libnvjitlink]
    cuda: ["12"]
  cutensor:
    title: cuTENSOR
    component: libcutensor
    prefix: cutensor/redist/
    listed: true
    needs: [libcublas]
    cuda: ["11", "12"]
  nccl:
    title: NCCL
    component: nccl
    prefix: nccl/redist/
  tensorrt:
    title: TensorRT
    component: tensorrt
    prefix: machine-learning/
    needs: [libcublas, cuda_nvrtc]
