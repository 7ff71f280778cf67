add_subdirectory(support)
add_subdirectory(platform)
add_subdirectory(manifest)
