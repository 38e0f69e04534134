cmake_minimum_required(VERSION 3.22)
project(binet LANGUAGES C CXX)  # FindHDF5 needs C

option(BINET_CUDA "Build the CUDA back end if a toolkit is found" ON)
option(BINET_TESTS "Build the tests, the GPU emulator included" OFF)
option(BINET_SANITIZE "Build with ASan and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 24 CACHE STRING "Files that are compiled as one; 0 for a whole library")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/dependencies.cmake)
include(cmake/cuda.cmake)

# Only its header is needed: the library is loaded when a launcher starts several ranks.
find_path(OPEN_MPI_INCLUDE mpi_portable_platform.h
  HINTS ENV MPI_HOME /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openmpi PATH_SUFFIXES include openmpi)
find_path(CEREAL_INCLUDE cereal/cereal.hpp REQUIRED)

add_library(binet_base INTERFACE)
target_include_directories(binet_base INTERFACE include kernels host)
target_include_directories(binet_base SYSTEM INTERFACE ${RANDOM123_INCLUDE} ${CEREAL_INCLUDE})
# Contraction would let the instruction set decide how a sum is rounded.
target_compile_options(binet_base INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow>
  $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-maybe-uninitialized>)  # it misreads std::variant
target_link_options(binet_base INTERFACE LINKER:--as-needed)
if(BINET_SANITIZE)
  target_compile_options(binet_base INTERFACE
    -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  target_link_options(binet_base INTERFACE -fsanitize=address,undefined)
endif()

add_subdirectory(kernels)
add_subdirectory(host)
if(BINET_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
