cmake_minimum_required(VERSION 3.20)
project(bridge_tests C CXX)

# The compiler's warnings are the linter.
add_compile_options(-Wall -Wextra -Werror)
find_package(MLIR REQUIRED CONFIG)
add_subdirectory(.. bridge)

add_executable(host host.c)
target_link_libraries(host patternc_c)
