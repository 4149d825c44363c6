# The shared library, and how `cmake --install` installs it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# All rooms in one shared library, so that its users need none of their dependencies.
get_property(rooms GLOBAL PROPERTY RISKCERT_ROOMS)
list(TRANSFORM rooms REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(riskcert_library SHARED ${objects})
add_library(riskcert::riskcert ALIAS riskcert_library)
target_link_libraries(riskcert_library PRIVATE ${rooms})
target_compile_features(riskcert_library PUBLIC cxx_std_20)
target_include_directories(riskcert_library INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
set_target_properties(riskcert_library PROPERTIES
  OUTPUT_NAME riskcert
  EXPORT_NAME riskcert
  LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(riskcert_library PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map")
endif()

set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/riskcert")
# Source that was written for an earlier release still compiles, though it must be linked anew.
write_basic_package_version_file(riskcertConfigVersion.cmake COMPATIBILITY SameMajorVersion)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
install(TARGETS riskcert_library EXPORT riskcert)
install(EXPORT riskcert FILE riskcertConfig.cmake NAMESPACE riskcert::
  DESTINATION "${config_folder}")
install(FILES "${PROJECT_BINARY_DIR}/riskcertConfigVersion.cmake" DESTINATION "${config_folder}")
if(RISKCERT_COMMAND)
  install(DIRECTORY include/ TYPE INCLUDE)
else()
  install(DIRECTORY include/ TYPE INCLUDE PATTERN io.hpp EXCLUDE)
endif()
