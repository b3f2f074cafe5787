# The language settings, and the library that the driver and every worker share.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

find_package(fmt REQUIRED)
find_package(cereal REQUIRED)

file(GLOB model_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
list(FILTER model_sources EXCLUDE REGEX "_json\\.cpp$")
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH harness_folder)
add_library(model STATIC ${model_sources})
target_include_directories(model PUBLIC ${harness_folder})
target_link_libraries(model PUBLIC fmt::fmt PRIVATE cereal::cereal)
