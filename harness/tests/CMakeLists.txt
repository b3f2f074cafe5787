find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
find_library(rapidcheck_library rapidcheck REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)

# LLVM's symbols come from the program that loads it.
add_library(test-passes MODULE plugin/test_passes.cpp)
target_include_directories(test-passes PRIVATE ..)
target_link_libraries(test-passes PRIVATE llvm_settings)
target_compile_options(test-passes PRIVATE -O1)
set_target_properties(test-passes PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)

# Only the worker's tests link LLVM.
file(GLOB_RECURSE driver_tests CONFIGURE_DEPENDS *_test.cpp)
file(GLOB worker_tests CONFIGURE_DEPENDS worker/*_test.cpp)
list(REMOVE_ITEM driver_tests ${worker_tests})

foreach(part driver worker)
  add_executable(${part}-tests ${${part}_tests})
  target_link_libraries(${part}-tests PRIVATE ${part} GTest::gmock GTest::gtest_main ${rapidcheck_library})
  target_compile_options(${part}-tests PRIVATE -O0)
  gtest_discover_tests(${part}-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
endforeach()

add_executable(diff-bench ../bench/diff_bench.cpp)
target_link_libraries(diff-bench PRIVATE driver benchmark::benchmark_main)
add_executable(worker-bench ../bench/worker_bench.cpp)
target_link_libraries(worker-bench PRIVATE worker benchmark::benchmark_main)
