cudnn: 8.9
profile: default
architectures: [80, 90]
