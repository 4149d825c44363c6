get_property(rooms GLOBAL PROPERTY RISKCERT_ROOMS)

# Each source is one program, built with the tests as build/examples/NAME.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(example_${name} "${source}")
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(example_${name} PRIVATE ${rooms})
  add_dependencies(riskcert_tests example_${name})
endforeach()
