file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cs)
list(FILTER sources EXCLUDE REGEX "/standins/(bin|obj)/")
# One source serves these types on the host and on the device.
set(shared ${PROJECT_SOURCE_DIR}/dotnet/Cudafy.NET/Kernels)
list(APPEND sources ${shared}/GMath.cs ${shared}/Types/ComplexF.cs ${shared}/Types/ComplexD.cs)
set(assembly ${CMAKE_CURRENT_BINARY_DIR}/Cudafy.StandIns.dll)
# The warnings that are off are about extern members, fields that no C# reads, and operators without object.Equals.
cudafy_csharp(${assembly} NO_FRAMEWORK SOURCES ${sources}
    OPTIONS -optimize -runtimemetadataversion:v4.0.30319 -nowarn:169,626,649,659,660,661,824,3021,8500)

cudafy_embed(embedded standin_files ${CMAKE_CURRENT_BINARY_DIR} ${assembly})
cudafy_library(standins USES cudafy_support SOURCES ${embedded})
