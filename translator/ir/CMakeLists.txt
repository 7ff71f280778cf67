cudafy_library(ir USES cudafy_manifest ZLIB::ZLIB)
