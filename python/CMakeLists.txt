find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
  ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
# The stable ABI takes effect only in a wheel for Python 3.12 or later.
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
# nanobind's own sources are not ours to warn about, or to give to clang-tidy.
get_target_property(nanobind_library _core LINK_LIBRARIES)
target_compile_options(${nanobind_library} PRIVATE -w)
set_target_properties(${nanobind_library} PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)

get_property(rooms GLOBAL PROPERTY RISKCERT_ROOMS)
list(REMOVE_ITEM rooms riskcert_io riskcert_unicode)
target_link_libraries(_core PRIVATE ${rooms})
target_compile_definitions(_core PRIVATE RISKCERT_VERSION="${PROJECT_VERSION}")

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION riskcert COMPONENT python)
  # The program itself goes on the PATH, so that no Python stands between it and its signals.
  if(RISKCERT_COMMAND)
    install(TARGETS riskcert_command DESTINATION "${SKBUILD_SCRIPTS_DIR}" COMPONENT python)
  else()
    message(WARNING "The riskcert command is left out. It needs CLI11, utf8proc and zlib.")
    install(PROGRAMS no-command.sh DESTINATION "${SKBUILD_SCRIPTS_DIR}" RENAME riskcert
      COMPONENT python)
  endif()
else()
  # Beside the sources, so that PYTHONPATH=python imports the package.
  set_target_properties(_core PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/riskcert")
endif()
