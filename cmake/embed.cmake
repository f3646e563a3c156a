# omniarray_embed(TARGET FILE...) lets TARGET include "embedded/NAME.EXT.hpp", which holds the text
# of NAME.EXT as `embedded::NAME_EXT`. The headers are written when CMake configures, so that linters
# find them before a build.
function(omniarray_embed target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_text)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} identifier)
    file(READ ${file} text)
    file(CONFIGURE OUTPUT ${folder}/embedded/${name}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace embedded {
inline constexpr std::string_view @identifier@ = R"oa_text(@text@)oa_text";
}
]])
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
