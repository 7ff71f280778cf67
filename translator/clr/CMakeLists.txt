cudafy_library(clr USES cudafy_ir cudafy_metadata cudafy_standins)
