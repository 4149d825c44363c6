# Refuses flags under which a certificate could be false. src/core/arithmetic.hpp checks the
# compiler's own macros too, but Clang defines none for some of these flags.
get_directory_property(inherited_options COMPILE_OPTIONS)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(all_flags "${CMAKE_CXX_COMPILER_ARG1} ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")
set(unsafe_flags -Ofast -ffast-math -funsafe-math-optimizations -ffinite-math-only
  -fassociative-math -freciprocal-math -fno-signed-zeros -fno-honor-nans -fno-honor-infinities
  -fapprox-func -ffp-model=fast -ffp-model=aggressive)
foreach(flag IN LISTS unsafe_flags)
  if("${all_flags} ${inherited_options}" MATCHES "${flag}")
    message(FATAL_ERROR "riskcert cannot be built with ${flag}: its certificates need IEEE 754 "
      "arithmetic. Remove it from CXXFLAGS and CMAKE_CXX_FLAGS, and configure in a new folder.")
  endif()
endforeach()
