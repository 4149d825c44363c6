# Finds what every build needs. The command's, the tests' and Python's folders find the rest.

# A conda environment's compiler goes with its libraries, but CMake would try those in /usr first.
set(conda_prefix "$ENV{CONDA_PREFIX}")
cmake_path(IS_PREFIX conda_prefix "${CMAKE_CXX_COMPILER}" has_conda_compiler)
if(conda_prefix AND has_conda_compiler)
  list(APPEND CMAKE_PREFIX_PATH "${conda_prefix}")
endif()
if(SKBUILD)
  # Where the Python packages of Eigen and Boost keep their files.
  list(TRANSFORM CMAKE_PREFIX_PATH APPEND /cmeel.prefix OUTPUT_VARIABLE cmeel_prefixes)
  list(PREPEND CMAKE_PREFIX_PATH ${cmeel_prefixes})
endif()

find_package(Threads REQUIRED)
# `make build` fills .boost where the system's Boost is too old.
find_package(Boost 1.81 CONFIG REQUIRED HINTS "${PROJECT_SOURCE_DIR}/.boost/cmeel.prefix")
# There is no one request for a version that both Eigen 3.4 and Eigen 5 accept.
find_package(Eigen3 CONFIG REQUIRED)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "Eigen 3.4 or later is needed, but ${Eigen3_DIR} has ${Eigen3_VERSION}.")
endif()

# pip cannot fetch CLI11, so it builds the command only where the system has what that needs.
set(command_by_default ON)
if(SKBUILD)
  find_package(CLI11 CONFIG QUIET)
  find_package(ZLIB QUIET)
  find_path(UTF8PROC_INCLUDE utf8proc.h)
  if(NOT (CLI11_FOUND AND ZLIB_FOUND AND UTF8PROC_INCLUDE))
    set(command_by_default OFF)
  endif()
endif()
