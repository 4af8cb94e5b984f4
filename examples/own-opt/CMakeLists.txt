cmake_minimum_required(VERSION 3.20)
project(clip C CXX)

find_package(MLIR REQUIRED CONFIG)
list(APPEND CMAKE_MODULE_PATH "${MLIR_CMAKE_DIR}" "${LLVM_CMAKE_DIR}")
include(TableGen)
include(AddLLVM)
include(AddMLIR)
include_directories(SYSTEM ${MLIR_INCLUDE_DIRS} ${CMAKE_CURRENT_BINARY_DIR})

set(LLVM_TARGET_DEFINITIONS ClipOps.td)
mlir_tablegen(ClipDialect.h.inc -gen-dialect-decls)
mlir_tablegen(ClipDialect.cpp.inc -gen-dialect-defs)
mlir_tablegen(ClipOps.h.inc -gen-op-decls)
mlir_tablegen(ClipOps.cpp.inc -gen-op-defs)
add_public_tablegen_target(ClipGenerated)

add_subdirectory(../../bridge patternc)

add_executable(clip-opt clip-opt.cpp)
add_dependencies(clip-opt ClipGenerated)
llvm_update_compile_flags(clip-opt)
target_link_libraries(clip-opt PRIVATE PatterncPass MLIROptLib MLIR LLVM)
