file(GLOB prelude CONFIGURE_DEPENDS prelude/*.cuh ${PROJECT_SOURCE_DIR}/base/cuda_headers/*.cuh)
cudafy_embed(prelude_source prelude_files ${CMAKE_CURRENT_SOURCE_DIR}/prelude ${prelude})
cudafy_embed(names_source reserved_name_files ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/reserved_names.txt)
cudafy_library(emit USES cudafy_ir SOURCES ${prelude_source} ${names_source})
