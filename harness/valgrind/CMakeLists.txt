# Optional: without Valgrind, instructions can be counted only where the hardware has a counter.
pkg_check_modules(VALGRIND valgrind)
if(NOT VALGRIND_FOUND OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  return()
endif()
pkg_get_variable(valgrind_arch valgrind arch)
pkg_get_variable(valgrind_load_address valgrind valt_load_address)

add_executable(pipediff-counter counter.c)
target_include_directories(pipediff-counter SYSTEM PRIVATE ${VALGRIND_INCLUDE_DIRS})
target_compile_definitions(pipediff-counter PRIVATE VGA_${valgrind_arch}=1 VGO_linux=1 VGP_${valgrind_arch}_linux=1)
target_compile_options(pipediff-counter PRIVATE -fno-stack-protector -fno-builtin -fno-pie -fno-sanitize=all -Wno-unused-parameter)
# A tool is a static program without a C library, at an address that the program under it leaves free.
target_link_options(pipediff-counter PRIVATE -static -nodefaultlibs -nostartfiles -no-pie -fno-sanitize=all
  "SHELL:-u _start" -Wl,-Ttext-segment=${valgrind_load_address})
target_link_libraries(pipediff-counter PRIVATE ${VALGRIND_LDFLAGS})
find_library(valgrind_support gcc-sup-${valgrind_arch}-linux HINTS ${VALGRIND_LIBRARY_DIRS})
if(valgrind_support)
  target_link_libraries(pipediff-counter PRIVATE ${valgrind_support})
endif()
