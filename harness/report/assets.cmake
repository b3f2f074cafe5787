# Joins the files of html/ into one page, and makes that a string in the driver.
find_package(ZLIB REQUIRED)
target_link_libraries(driver PRIVATE ZLIB::ZLIB)

function(embed_html_page)
  set(folder ${CMAKE_CURRENT_LIST_DIR}/html)
  file(GLOB assets CONFIGURE_DEPENDS ${folder}/*)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
  list(FILTER assets INCLUDE REGEX "\\.js$")
  foreach(asset ${assets})
    file(READ ${asset} text)
    string(APPEND script "${text}")
  endforeach()
  file(READ ${folder}/style.css style)
  file(READ ${folder}/page.html page)
  string(CONFIGURE "${page}" page @ONLY)
  file(CONFIGURE OUTPUT html_page.cpp @ONLY CONTENT [[
#include <string_view>
namespace pipediff {
using namespace std::literals;
extern const std::string_view html_page = R"page(@page@)page"sv;
}
]])
endfunction()
embed_html_page()
target_sources(driver PRIVATE ${CMAKE_BINARY_DIR}/html_page.cpp)
