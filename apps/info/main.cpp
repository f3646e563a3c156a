// oa-info: lists the backends and their devices.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>
#include <omniarray/omniarray.hpp>

namespace oa = omniarray;
using Json = nlohmann::ordered_json;

namespace {

struct Survey {
  std::vector<oa::BackendInfo> backends;
  std::vector<std::string> search_path;
  std::optional<oa::Device> default_device;
  std::string default_error;  ///< why there is no default device
};

Survey take_survey() {
  Survey survey{.backends = oa::backends()};
  for (const auto& folder : oa::plugin_search_path()) survey.search_path.push_back(folder.string());
  try {
    survey.default_device = oa::default_device();
  } catch (const oa::Error& error) {
    survey.default_error = error.what();
  }
  return survey;
}

std::string_view kind_name(oa::DeviceKind kind) {
  return kind == oa::DeviceKind::cpu ? "cpu" : kind == oa::DeviceKind::gpu ? "gpu" : "other";
}

std::vector<std::string_view> type_names(const oa::DeviceInfo& info) {
  std::vector<std::string_view> names(info.dtypes.size());
  std::ranges::transform(info.dtypes, names.begin(), oa::name);
  return names;
}

Json to_json(const oa::DeviceInfo& info) {
  return {{"id", info.id},
          {"name", info.name},
          {"kind", kind_name(info.kind)},
          {"details", info.details},
          {"priority", info.priority},
          {"compute_units", info.compute_units},
          {"memory_bytes", info.memory_bytes},
          {"dtypes", type_names(info)},
          {"exact_float32", info.exact_float32}};
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

void print_json(const Survey& survey) {
  Json backends = Json::array();
  for (const oa::BackendInfo& backend : survey.backends) {
    Json devices = Json::array();
    for (const oa::Device& device : backend.devices) devices.push_back(to_json(device.info()));
    backends.push_back({{"name", backend.name},
                        {"path", backend.path.string()},
                        {"usable", !backend.devices.empty()},
                        {"cause", text_or_null(backend.cause)},
                        {"cure", text_or_null(backend.cure)},
                        {"devices", devices}});
  }
  const Json document{
      {"version", oa::version()},
      {"default", survey.default_device ? Json(survey.default_device->id()) : Json()},
      {"default_error", text_or_null(survey.default_error)},
      {"search_path", survey.search_path},
      {"backends", backends}};
  fmt::print("{}\n", document.dump(2, ' ', false, Json::error_handler_t::replace));
}

void print_device(const oa::DeviceInfo& info, bool is_default) {
  fmt::print("  {}  {}{}\n", info.id, info.name, is_default ? "  (default)" : "");
  fmt::print("    hardware  {}, {} compute unit{}, {:.1f} GiB\n", kind_name(info.kind),
             info.compute_units, info.compute_units == 1 ? "" : "s",
             static_cast<double>(info.memory_bytes) / (1 << 30));
  if (!info.details.empty()) fmt::print("    details   {}\n", info.details);
  fmt::print("    types     {}\n", fmt::join(type_names(info), " "));
  fmt::print("    float32   {}\n", info.exact_float32
                                       ? "correctly rounded"
                                       : "division, sqrt or subnormals may differ from the CPU's");
  fmt::print("    priority  {}\n", info.priority);
}

void print_text(const Survey& survey) {
  fmt::print("omniarray {}\n", oa::version());
  fmt::print("default device: {}\n", survey.default_device ? survey.default_device->id() : "none");
  fmt::print("plugin folders: {}\n", fmt::join(survey.search_path, ", "));
  for (const oa::BackendInfo& backend : survey.backends) {
    fmt::print("\n{}  {}\n", backend.name, backend.path.string());
    if (backend.devices.empty()) fmt::print("  unusable: {}\n", backend.cause);
    if (!backend.cure.empty()) fmt::print("  to fix:   {}\n", backend.cure);
    for (const oa::Device& device : backend.devices) {
      print_device(device.info(), device == survey.default_device);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  bool json = false;
  CLI::App app("Lists omniarray's backends and devices, and says why any cannot run.", "oa-info");
  app.add_flag("--json", json, "Print JSON");
  app.set_version_flag("--version", std::string(oa::version()));
  app.footer("The exit status is 1 if there is no default device.");
  CLI11_PARSE(app, argc, argv);
  try {
    const Survey survey = take_survey();
    (json ? print_json : print_text)(survey);
    if (std::fflush(stdout) != 0) throw fmt::system_error(errno, "cannot write the list");
    if (!survey.default_device) throw oa::DeviceError(survey.default_error);
  } catch (const std::exception& error) {
    fmt::print(stderr, "oa-info: {}\n", error.what());
    return 1;
  }
  return 0;
}
