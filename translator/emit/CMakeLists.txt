file(GLOB prelude CONFIGURE_DEPENDS prelude/*.cuh ${PROJECT_SOURCE_DIR}/base/cuda_headers/*.cuh)
cudafy_embed(prelude_source prelude_files ${CMAKE_CURRENT_SOURCE_DIR}/prelude ${prelude})
cudafy_library(emit USES cudafy_analysis SOURCES ${prelude_source})
