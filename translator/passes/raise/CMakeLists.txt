cudafy_embed(names_source reserved_name_files ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/reserved_names.txt)
cudafy_library(raise USES cudafy_lower SOURCES ${names_source})
