find_package(benchmark CONFIG REQUIRED)

add_executable(micro micro.cpp)
target_link_libraries(micro PRIVATE riskcert_numerics riskcert_bounds benchmark::benchmark_main)
target_include_directories(micro PRIVATE "${PROJECT_SOURCE_DIR}/src")
add_executable(read_driver read_driver.cpp)
target_link_libraries(read_driver PRIVATE riskcert_io)
target_include_directories(read_driver PRIVATE "${PROJECT_SOURCE_DIR}/src")
