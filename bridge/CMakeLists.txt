# Three targets, for `add_subdirectory` or a build of their own:
#   patternc_c      the C library
#   PatterncPass    the MLIR pass, to link into a compiler
#   PatterncPlugin  the same, for `mlir-opt --load-pass-plugin`

cmake_minimum_required(VERSION 3.20)
project(patternc VERSION 0.1.0 LANGUAGES C CXX)

set(PATTERNC_PROFILE release CACHE STRING "The Cargo profile to build with")
set(PATTERNC_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
find_program(CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
find_package(Threads REQUIRED)

string(REGEX REPLACE "^dev$" debug profile_folder "${PATTERNC_PROFILE}")
set(archive "${PATTERNC_TARGET_DIR}/${profile_folder}/${CMAKE_STATIC_LIBRARY_PREFIX}patternc_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
# Cargo knows best whether there is anything to do, so it is always asked.
add_custom_target(patternc_cargo
  COMMAND "${CARGO}" rustc --package patternc-c --crate-type staticlib --profile "${PATTERNC_PROFILE}"
          --target-dir "${PATTERNC_TARGET_DIR}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  BYPRODUCTS "${archive}"
  VERBATIM USES_TERMINAL)

add_library(patternc_c INTERFACE)
add_dependencies(patternc_c patternc_cargo)
target_include_directories(patternc_c INTERFACE include)
target_link_libraries(patternc_c INTERFACE "${archive}" Threads::Threads ${CMAKE_DL_LIBS} m)

if(NOT MLIR_FOUND AND NOT TARGET MLIRPass)
  find_package(MLIR CONFIG)
endif()
if(NOT TARGET MLIRPass)
  message(STATUS "MLIR was not found, so only patternc's C library is built. Set MLIR_DIR for the pass.")
  return()
endif()

add_library(PatterncPass STATIC PatterncPass.cpp)
set_target_properties(PatterncPass PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(PatterncPass PUBLIC cxx_std_17)
target_compile_definitions(PatterncPass PRIVATE PATTERNC_VERSION="${PROJECT_VERSION}")
target_include_directories(PatterncPass SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_link_libraries(PatterncPass PUBLIC patternc_c)
if(NOT LLVM_ENABLE_RTTI AND NOT MSVC)
  target_compile_options(PatterncPass PRIVATE -fno-rtti)
endif()

# MLIR itself comes from the program that loads the plugin, or links the pass.
add_library(PatterncPlugin MODULE $<TARGET_OBJECTS:PatterncPass>)
target_link_libraries(PatterncPlugin PRIVATE patternc_c)
set_target_properties(PatterncPlugin PROPERTIES PREFIX "" LINKER_LANGUAGE CXX)
if(APPLE)
  target_link_options(PatterncPlugin PRIVATE -undefined dynamic_lookup)
endif()
