cudafy_library(analysis USES cudafy_ir)
