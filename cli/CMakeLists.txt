find_package(CLI11 CONFIG REQUIRED)

# The parts that know no command, which tests/cli also exercises directly.
set(shell console.cpp interrupt.cpp options.cpp progress.cpp time_left.cpp)
add_library(riskcert_cli STATIC ${shell})
target_include_directories(riskcert_cli PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(riskcert_cli PUBLIC riskcert_report)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(REMOVE_ITEM sources ${shell})
get_property(rooms GLOBAL PROPERTY RISKCERT_ROOMS)
add_executable(riskcert_command ${sources})
target_link_libraries(riskcert_command PRIVATE riskcert_cli ${rooms} CLI11::CLI11)
set_target_properties(riskcert_command PROPERTIES
  OUTPUT_NAME riskcert
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# CLI11 is slow to optimise, and runs once.
set_source_files_properties(parser.cpp PROPERTIES
  COMPILE_OPTIONS -O1
  COMPILE_DEFINITIONS RISKCERT_VERSION="${PROJECT_VERSION}")
