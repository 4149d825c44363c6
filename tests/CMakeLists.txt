find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

if(RISKCERT_SANITIZE)
  # These simulations take minutes here, and the audit's short run tries the same procedures.
  set(filter "--gtest_filter=-Audit.AssessFitUnits*:Audit.DependentFiles*:Audit.SettingsWithoutSlack*")
endif()

# One program a folder of tests; tests/NAME exercises the layer src/NAME.
file(GLOB layers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/src/*")
add_custom_target(riskcert_tests)
foreach(layer IN LISTS layers ITEMS cli)
  file(GLOB sources CONFIGURE_DEPENDS "${layer}/*.cpp")
  if(NOT sources OR NOT TARGET riskcert_${layer})
    continue()
  endif()
  add_executable(test_${layer} ${sources})
  target_include_directories(test_${layer} PRIVATE .)
  target_link_libraries(test_${layer} PRIVATE riskcert_${layer} GTest::gtest_main rapidcheck)
  if(layer MATCHES "assess|certify|select|fit")
    target_link_libraries(test_${layer} PRIVATE riskcert_saved)
  endif()
  target_compile_definitions(test_${layer} PRIVATE RISKCERT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # A false alarm of GCC 12 on nested designated initialisers.
  target_compile_options(test_${layer} PRIVATE -O1 $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  add_dependencies(riskcert_tests test_${layer})
  add_test(NAME ${layer} COMMAND test_${layer} --gtest_brief=1 ${filter})
  set_tests_properties(${layer} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endforeach()
if(TEST study)
  set_tests_properties(study PROPERTIES COST 100) # the longest starts first
endif()

# As a user's program, it sees the installed headers and the shared library only.
if(RISKCERT_COMMAND)
  add_executable(test_release release/headers_test.cpp)
  target_link_libraries(test_release PRIVATE riskcert_library GTest::gtest_main)
  target_compile_options(test_release PRIVATE -O0 -Wno-missing-field-initializers)
  add_dependencies(riskcert_tests test_release)
  add_test(NAME release COMMAND test_release --gtest_brief=1)
endif()
