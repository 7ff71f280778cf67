add_subdirectory(lower)
add_subdirectory(optimise)
add_subdirectory(raise)
