# One target per stage; each may use the ones above it.
add_subdirectory(metadata)
add_subdirectory(standins)
add_subdirectory(ir)
add_subdirectory(clr)
add_subdirectory(import)
add_subdirectory(passes)
add_subdirectory(emit)
add_subdirectory(pipeline)
