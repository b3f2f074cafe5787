# The fuzzers, a project of their own that scripts/fuzz builds with clang.
cmake_minimum_required(VERSION 3.20)
project(pipediff-fuzzers CXX)

set(CMAKE_CXX_STANDARD 20)
add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=fuzzer,address,undefined)

find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET libxxhash libzstd pugixml zlib)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH harness)
include_directories(${harness})
link_libraries(fmt::fmt PkgConfig::LIBRARIES)

function(add_sources library)
  list(TRANSFORM ARGN REPLACE "(.+)" "${harness}/\\1.cpp")
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${library} STATIC ${sources})
endfunction()

add_sources(common fuzz/fuzz model/error model/fields store/files store/interrupt store/text_file)
add_sources(parsers model/nesting_json model/settings model/utf8_json model/variant store/baseline_text store/cache
  store/compression store/journal run/corpus run/manifest run/suite run/toml_table curate/command_words
  curate/compile_commands curate/compiler_flags worker/bitcode_streams)
# assets.cmake adds the web page to a library of this name.
add_sources(driver model/report_json report/*)
include(../report/assets.cmake)
# These take minutes to optimise.
target_compile_options(driver PRIVATE -O0)

foreach(name baseline bitcode_streams cache compile_commands journal manifest suite variant report tracker)
  add_executable(${name} ${name}_fuzzer.cpp)
  target_link_libraries(${name} PRIVATE $<$<IN_LIST:${name},report$<SEMICOLON>tracker>:driver> parsers common)
endforeach()
