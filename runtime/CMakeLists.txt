# One target per layer; each may use the ones above it.
add_subdirectory(device)
add_subdirectory(variants)
add_subdirectory(cuda)
add_subdirectory(host)
