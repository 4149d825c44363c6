# riskcert_room(FOLDER [USES room...] [LINKS target...]) builds src/FOLDER as a static library. A
# room may include what it uses, and what that uses; scripts/check_rooms.py holds it to that. Only
# rooms and their tests have src/ on their include path.
function(riskcert_room folder)
  cmake_parse_arguments(ROOM "" "" "USES;LINKS" ${ARGN})
  string(REPLACE "/" "_" target "riskcert_${folder}")
  list(TRANSFORM ROOM_USES REPLACE "/" "_")
  list(TRANSFORM ROOM_USES PREPEND riskcert_)
  file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp")
  add_library(${target} STATIC ${sources})
  target_include_directories(${target}
    PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${target} PUBLIC ${ROOM_USES} ${ROOM_LINKS})
  set_property(GLOBAL APPEND PROPERTY RISKCERT_ROOMS ${target})
endfunction()
