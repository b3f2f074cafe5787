cmake_minimum_required(VERSION 3.20)
project(pipediff VERSION 0.4.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(LLVM_DIR /usr/lib/llvm-22/lib/cmake/llvm CACHE PATH "The LLVM of variants that do not name one")

# The build tree is laid out like an installation, so that pipediff finds its parts in the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/libexec/pipediff)

include(harness/model/model.cmake)
add_subdirectory(harness/worker)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(DRIVER_LIBRARIES REQUIRED IMPORTED_TARGET libgit2 libxxhash libzstd pugixml sqlite3)
add_subdirectory(harness/valgrind)

file(GLOB driver_sources CONFIGURE_DEPENDS
  harness/model/*_json.cpp harness/compare/*.cpp harness/store/*.cpp harness/run/*.cpp harness/report/*.cpp
  harness/curate/*.cpp)
add_library(driver STATIC ${driver_sources})
target_link_libraries(driver PUBLIC model nlohmann_json::nlohmann_json SQLiteCpp PkgConfig::DRIVER_LIBRARIES
  Threads::Threads)
# dtl 1.20 has a member function that cannot compile, and that nothing calls. Clang would look at it regardless.
set_source_files_properties(harness/compare/pipeline_alignment.cpp PROPERTIES COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:Clang>:-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20>")
include(harness/report/assets.cmake OPTIONAL)
target_compile_definitions(driver PUBLIC PIPEDIFF_VERSION="${PROJECT_VERSION}")

file(GLOB cli_sources CONFIGURE_DEPENDS harness/cli/*.cpp)
add_executable(pipediff ${cli_sources})
target_link_libraries(pipediff PRIVATE driver)
set_target_properties(pipediff PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
add_dependencies(pipediff pipediff-worker)

# What pipediff reads at run time: the shipped corpus, and the sources from which it builds workers.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/share/pipediff)
foreach(folder baselines corpus harness)
  file(CREATE_LINK ${CMAKE_SOURCE_DIR}/${folder} ${CMAKE_BINARY_DIR}/share/pipediff/${folder} SYMBOLIC)
endforeach()

include(packaging/install.cmake)
include(packaging/debian.cmake)

option(PIPEDIFF_TESTS "Build the tests and the microbenchmarks" OFF)
if(PIPEDIFF_TESTS)
  enable_testing()
  add_subdirectory(harness/tests)
endif()
