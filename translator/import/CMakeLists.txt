cudafy_library(import USES cudafy_clr)
