# A project of its own, since the whole library must be instrumented. fuzz/run.sh drives it.
cmake_minimum_required(VERSION 3.22)
project(riskcert_fuzz LANGUAGES CXX)

set(CMAKE_BUILD_TYPE Fuzz)
set(CMAKE_CXX_STANDARD 20)
add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS
                    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined)
add_subdirectory(.. riskcert EXCLUDE_FROM_ALL)

# riskcert_fuzzer(NAME room...) builds NAME.cpp as fuzz_NAME.
function(riskcert_fuzzer name)
  add_executable(fuzz_${name} ${name}.cpp)
  target_include_directories(fuzz_${name} PRIVATE ../src)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

riskcert_fuzzer(readers riskcert_io riskcert_doubts riskcert_features)
riskcert_fuzzer(program riskcert_programs)
riskcert_fuzzer(model riskcert_saved)
