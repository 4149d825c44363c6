find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

if(RISKCERT_SANITIZE)
  # These simulations take minutes here, and the audit's short run tries the same procedures.
  set(filter "--gtest_filter=-Audit.AssessFitUnits*:Audit.DependentFiles*:Audit.SettingsWithoutSlack*")
endif()

# One program a folder of tests; tests/NAME exercises the room src/NAME.
get_property(rooms GLOBAL PROPERTY RISKCERT_ROOMS)
file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)
list(TRANSFORM folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES folders)
add_custom_target(riskcert_tests)
foreach(folder IN LISTS folders)
  string(REPLACE "/" "_" name "${folder}")
  if(NOT TARGET riskcert_${name})
    continue()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_executable(test_${name} ${sources})
  target_include_directories(test_${name} PRIVATE . "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(test_${name} PRIVATE riskcert_${name} ${rooms} GTest::gtest_main rapidcheck)
  target_compile_definitions(test_${name} PRIVATE RISKCERT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # A false alarm of GCC 12 on nested designated initialisers.
  target_compile_options(test_${name} PRIVATE -O1 $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  add_dependencies(riskcert_tests test_${name})
  add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1 ${filter})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endforeach()
set_tests_properties(audit PROPERTIES COST 100) # the longest starts first

# As a user's program, it sees the installed headers and the shared library only.
if(RISKCERT_COMMAND)
  add_executable(test_release release/headers_test.cpp)
  target_link_libraries(test_release PRIVATE riskcert_library GTest::gtest_main)
  target_compile_options(test_release PRIVATE -O0 -Wno-missing-field-initializers)
  add_dependencies(riskcert_tests test_release)
  add_test(NAME release COMMAND test_release --gtest_brief=1)
endif()
