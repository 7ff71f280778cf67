cudafy_library(variants USES cudafy_builder cudafy_device cudafy_platform Threads::Threads)
