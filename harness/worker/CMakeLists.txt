# Builds pipediff-worker for one LLVM. It is part of the main build, and pipediff also configures it as a project of
# its own when a variant names another LLVM.
cmake_minimum_required(VERSION 3.20)
if(NOT PROJECT_NAME)
  project(pipediff-worker C CXX)
  include(../model/model.cmake)
endif()

find_package(LLVM REQUIRED CONFIG)
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "pipediff needs LLVM 19 or newer, and ${LLVM_DIR} has ${LLVM_PACKAGE_VERSION}")
endif()

add_library(llvm_settings INTERFACE)
separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
target_include_directories(llvm_settings SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(llvm_settings INTERFACE ${llvm_definitions}
  $<IF:$<BOOL:${LLVM_ENABLE_ASSERTIONS}>,-UNDEBUG,-DNDEBUG> $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)

file(GLOB worker_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER worker_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(worker OBJECT ${worker_sources})
target_link_libraries(worker PUBLIC model llvm_settings)
set_source_files_properties(pass_tree.cpp PROPERTIES COMPILE_OPTIONS -fno-access-control)
# Nearly all of the time is LLVM's. Only what runs for every pass or instruction repays a slower build.
target_compile_options(worker PRIVATE -O1)
set_source_files_properties(canonical_ir.cpp canonical_mir.cpp canonical_operands.cpp fingerprint.cpp listing.cpp meter.cpp monitor.cpp
  PROPERTIES COMPILE_OPTIONS -O2)

if(LLVM_LINK_LLVM_DYLIB)
  target_link_libraries(worker PUBLIC LLVM)
else()
  llvm_map_components_to_libnames(llvm_libraries AllTargetsAsmParsers AllTargetsCodeGens AllTargetsDescs AllTargetsInfos
    Extensions IRReader LTO MCParser Object Passes)
  if(TARGET LLVMPlugins)
    list(APPEND llvm_libraries LLVMPlugins)
  endif()
  target_link_libraries(worker PUBLIC ${llvm_libraries})
endif()

add_executable(pipediff-worker main.cpp)
target_link_libraries(pipediff-worker PRIVATE worker)
# LLVM runs about a tenth faster on this allocator, and gives the same output.
find_library(TCMALLOC NAMES libtcmalloc_minimal.so.4)
if(TCMALLOC AND NOT LLVM_USE_SANITIZER AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_libraries(pipediff-worker PRIVATE -Wl,--push-state,--no-as-needed ${TCMALLOC} -Wl,--pop-state)
endif()
# Plugins find LLVM's symbols in a statically linked worker.
set_target_properties(pipediff-worker PROPERTIES ENABLE_EXPORTS ON INSTALL_RPATH_USE_LINK_PATH ON)

set(PIPEDIFF_LLVM_TOOLS "${LLVM_TOOLS_BINARY_DIR}" CACHE INTERNAL "Where this LLVM's opt, llc and clang are")
set(PIPEDIFF_LLVM_MAJOR "${LLVM_VERSION_MAJOR}" CACHE INTERNAL "This LLVM's release")
file(GENERATE OUTPUT "$<TARGET_FILE_DIR:pipediff-worker>/llvm.txt" CONTENT "${LLVM_VERSION_MAJOR}\n${LLVM_TOOLS_BINARY_DIR}\n")
