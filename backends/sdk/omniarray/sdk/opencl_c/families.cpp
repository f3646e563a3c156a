#include <fmt/core.h>

#include <initializer_list>
#include <omniarray/sdk/opencl_c/families.hpp>

namespace omniarray::sdk {
namespace {

/// Takes a name apart from the left.
class Name {
 public:
  explicit Name(std::string_view word) : rest_(word) {}

  /// The first choice that comes next, or `otherwise`.
  std::string_view take(std::initializer_list<std::string_view> choices,
                        std::string_view otherwise = {}) {
    for (const std::string_view choice : choices) {
      if (!rest_.starts_with(choice)) continue;
      rest_.remove_prefix(choice.size());
      return choice;
    }
    return otherwise;
  }

  std::string_view take_width() { return take({"2", "3", "4", "8", "16"}, "1"); }
  std::string_view take_rounding(std::string_view otherwise) {
    return take({"_rte", "_rtz", "_rtp", "_rtn"}, otherwise);
  }
  [[nodiscard]] bool is_used_up() const { return rest_.empty(); }

 private:
  std::string_view rest_;
};

std::string memory_declaration(std::string_view word, Name name, bool loads) {
  const std::string_view half = name.take({"a_half", "_half"});
  const std::string_view width = name.take_width();
  const std::string_view rounding = loads || half.empty() ? "" : name.take_rounding("_rte");
  if (!name.is_used_up() || (half.empty() && width == "1")) return {};
  if (half.empty()) {
    return fmt::format("{}({}, {})\n", loads ? "OA_CL_LOAD" : "OA_CL_STORE", word, width);
  }
  const std::string_view step = half == "a_half" && width == "3" ? "4" : width;
  if (loads) return fmt::format("OA_CL_LOAD_HALF({}, {}, {})\n", word, width, step);
  return fmt::format("OA_CL_STORE_HALF({}, {}, {}, oa{})\n", word, width, step, rounding);
}

}  // namespace

std::string family_declaration(std::string_view word) {
  Name name(word);
  const std::string_view family = name.take({"convert_", "as_", "vload", "vstore"});
  if (family.starts_with('v')) return memory_declaration(word, name, family == "vload");

  std::string_view lane = name.take(
      {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"});
  if (lane.empty()) return {};
  if (lane == "char") lane = "oa_char";
  const std::string_view width = name.take_width();
  const std::string type =
      width == "1" ? std::string(lane) : fmt::format("oa_vector<{}, {}>", lane, width);
  std::string line;
  if (family == "convert_") {
    const bool is_real = lane == "float" || lane == "double";
    const bool saturates = !is_real && !name.take({"_sat"}).empty();
    line = fmt::format("OA_CL_CONVERT({}, {}, oa{}, {})\n", word, saturates,
                       name.take_rounding(is_real ? "_rte" : "_rtz"), type);
  } else if (family == "as_") {
    line = fmt::format("OA_CL_AS({}, {})\n", word, type);
  } else if (width != "1") {
    line = fmt::format("typedef {} {};\n", type, word);
  }
  return name.is_used_up() ? line : std::string();
}

}  // namespace omniarray::sdk
