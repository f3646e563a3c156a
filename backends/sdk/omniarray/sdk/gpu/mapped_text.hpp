// A compiler's messages, in terms of what the user wrote.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace omniarray::sdk::gpu {

/// Source with #line directives. Drivers differ in how far they follow those, so they get the text
/// without them, and their messages are translated here.
class MappedText {
 public:
  /// `file` is the name of the lines before the first directive.
  MappedText(std::string_view source, std::string_view file);

  /// What to compile. It has the same lines, with the directives blank.
  [[nodiscard]] const std::string& text() const { return text_; }

  /// Each message starts with "file:line:column: ". The first takes the log of a compiler that is
  /// built on Clang, as those of OpenCL drivers are.
  [[nodiscard]] std::string explain_clang(std::string_view log) const;
  /// `name` is what NVRTC was told to call the text.
  [[nodiscard]] std::string explain_nvrtc(std::string_view log, std::string_view name) const;

 private:
  /// Lines of `text_` from `first` on are those of `file` from `line` on.
  struct Section {
    int first;
    int line;
    std::string file;
  };

  /// "file:line" for a line of `text_`.
  [[nodiscard]] std::string place_of(int line) const;

  std::string text_;
  std::vector<Section> sections_;
};

}  // namespace omniarray::sdk::gpu
