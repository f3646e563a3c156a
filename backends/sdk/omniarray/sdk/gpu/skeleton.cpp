#include <omniarray/sdk/gpu/skeleton.hpp>
#include <stdexcept>

namespace omniarray::sdk::gpu {
namespace {

// Removes `marker` and what precedes it from `text`, and returns the latter.
std::string_view take_until(std::string_view& text, std::string_view marker) {
  const std::string_view before = text.substr(0, text.find(marker));
  text.remove_prefix(std::min(before.size() + marker.size(), text.size()));
  return before;
}

void append_filled(std::string& result, std::string_view text, const Holes& holes) {
  for (result += take_until(text, "${"); !text.empty(); result += take_until(text, "${")) {
    const std::string_view name = take_until(text, "}");
    const auto found = holes.find(name);
    if (found == holes.end()) throw std::logic_error("no text for the hole " + std::string(name));
    result += found->second;
  }
}

}  // namespace

std::string fill_holes(std::string_view skeleton, const Holes& holes,
                       std::span<const Holes> repeats) {
  std::string result;
  while (!skeleton.empty()) {
    append_filled(result, take_until(skeleton, "$each"), holes);
    const std::string_view section = take_until(skeleton, "$end");
    for (Holes own : repeats) {
      own.insert(holes.begin(), holes.end());
      append_filled(result, section, own);
    }
  }
  return result;
}

}  // namespace omniarray::sdk::gpu
