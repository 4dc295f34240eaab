# The CUDA that each framework's releases were built with, for --for. The first row whose range
# holds the version applies. Of several CUDA versions, the first that
# this machine accepts is taken. PyTorch's wheels bring their own cuDNN, so its rows name none.
format: 1
torch:
  - {from: "1.12", to: "1.12", cuda: ["11.6", "11.3", "10.2"]}
  - {from: "1.13", to: "1.13", cuda: ["11.7", "11.6"]}
  - {from: "2.0", to: "2.0", cuda: ["11.8", "11.7"]}
  - {from: "2.1", to: "2.3", cuda: ["12.1", "11.8"]}
  - {from: "2.4", to: "2.5", cuda: ["12.4", "12.1", "11.8"]}
  - {from: "2.6", to: "2.6", cuda: ["12.6", "12.4", "11.8"]}
  - {from: "2.7", to: "2.7", cuda: ["12.8", "12.6", "11.8"]}
  - {from: "2.8", to: "2.8", cuda: ["12.9", "12.8", "12.6"]}
  - {from: "2.9", to: "2.11", cuda: ["13.0", "12.8", "12.6"]}
  - {from: "2.12", to: "2.14", cuda: ["13.2", "13.0", "12.6"]}
tensorflow:
  - {from: "2.9", to: "2.11", cuda: ["11.2"], cudnn: "8.1"}
  - {from: "2.12", to: "2.13", cuda: ["11.8"], cudnn: "8.6"}
  - {from: "2.14", to: "2.14", cuda: ["11.8"], cudnn: "8.7"}
  - {from: "2.15", to: "2.15", cuda: ["12.2"], cudnn: "8.9"}
  - {from: "2.16", to: "2.17", cuda: ["12.3"], cudnn: "8.9"}
  - {from: "2.18", to: "2.21", cuda: ["12.5"], cudnn: "9.3"}
# JAX publishes its current requirements only, whatever the version.
jax:
  - {cuda: ["13", "12"], oldest-cuda: "12.1", cudnn: "9"}
