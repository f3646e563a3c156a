#include "runtime/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/loader.hpp"
#include "runtime/status.hpp"
#include "runtime/text.hpp"

namespace omniarray::detail {
namespace {

int priority(const DeviceState* device) { return device->info().priority; }

/// Lower case and without spaces, in any locale.
std::string normalised(std::string_view spec) {
  std::string text = lower_case(std::string(spec));
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  return text;
}

std::string rejection(const Plugin& plugin) {
  return StatusError(OA_UNAVAILABLE, plugin.name() + " cannot run: " + plugin.cause(),
                     plugin.cure())
      .what();
}

/// The best of `candidates` that opens, or null.
DeviceState* open_best(std::vector<DeviceState*> candidates, std::vector<std::string>& causes) {
  std::ranges::stable_sort(candidates, std::greater{}, priority);
  for (DeviceState* device : candidates) {
    try {
      device->open();
      return device;
    } catch (const DeviceError& error) {
      causes.emplace_back(error.what());
    } catch (const MemoryError& error) {
      causes.emplace_back(error.what());
    }
  }
  return nullptr;
}

bool matches(const DeviceInfo& info, const std::string& choice) {
  return choice == info.backend || choice == info.id ||
         (info.kind == DeviceKind::cpu && choice == info.backend + ":cpu") ||
         (info.kind == DeviceKind::gpu && choice == info.backend + ":gpu");
}

DeviceState* try_choice(const std::string& choice, const std::vector<Plugin*>& plugins,
                        std::vector<std::string>& causes) {
  const std::string name = choice.substr(0, choice.find(':'));
  const auto plugin = std::ranges::find(plugins, name, &Plugin::name);
  if (plugin == plugins.end()) {
    causes.push_back(fmt::format("there is no backend named '{}'", name));
    return nullptr;
  }
  std::vector<DeviceState*> candidates;
  std::vector<std::string> offered;
  for (DeviceState& device : (*plugin)->devices()) {
    if (matches(device.info(), choice)) candidates.push_back(&device);
    offered.push_back(fmt::format("{} ({})", device.info().id, device.info().name));
  }
  if (offered.empty()) {
    causes.push_back(rejection(**plugin));
  } else if (candidates.empty()) {
    causes.push_back(
        fmt::format("there is no device '{}', only {}", choice, fmt::join(offered, ", ")));
  }
  return open_best(candidates, causes);
}

[[noreturn]] void fail(std::string_view headline, const std::vector<std::string>& causes,
                       const std::vector<Plugin*>& plugins) {
  std::vector<std::string> usable;
  for (Plugin* plugin : plugins) {
    if (!plugin->devices().empty()) usable.push_back(plugin->name());
  }
  std::vector<std::string> folders;
  for (const auto& folder : plugin_search_path()) folders.push_back(folder);
  throw DeviceError(fmt::format(
      "{}: {}\nUsable backends: {}\nLooked for plugins in: {}", headline, fmt::join(causes, "\n  "),
      usable.empty() ? "none" : fmt::format("{}", fmt::join(usable, ", ")),
      fmt::join(folders, ", ")));
}

}  // namespace

DeviceState& select_device(std::string_view spec) {
  const std::vector<Plugin*> plugins = find_plugins();
  std::vector<std::string> causes;
  for (const std::string& choice : split(normalised(spec), ',')) {
    if (DeviceState* device = try_choice(choice, plugins, causes)) return *device;
  }
  if (causes.empty()) causes.emplace_back("it names no backend");
  fail(fmt::format("cannot use the device '{}'", spec), causes, plugins);
}

DeviceState& select_best_device() {
  const std::vector<Plugin*> plugins = find_plugins();
  std::vector<Plugin*> contenders;
  std::ranges::copy_if(plugins, std::back_inserter(contenders),
                       [](Plugin* plugin) { return plugin->table() != nullptr; });
  const auto ceiling = [](Plugin* plugin) { return plugin->table()->max_priority; };
  std::ranges::stable_sort(contenders, std::greater{}, ceiling);

  std::vector<std::string> causes;
  std::vector<DeviceState*> waiting;
  // Tries the devices found so far that no plugin yet to be started could beat.
  const auto open_at_least = [&](int floor) {
    std::vector<DeviceState*> ready;
    std::erase_if(waiting, [&](DeviceState* device) {
      if (priority(device) >= floor) ready.push_back(device);
      return priority(device) >= floor;
    });
    return open_best(ready, causes);
  };
  // A plugin that asked to be passed over is still better than nothing.
  for (const bool eager : {true, false}) {
    for (Plugin* plugin : contenders) {
      const auto look = plugin->table()->may_be_default;
      if ((look == nullptr || look() != 0) != eager) continue;
      if (DeviceState* device = open_at_least(ceiling(plugin))) return *device;
      for (DeviceState& device : plugin->devices()) waiting.push_back(&device);
    }
    if (DeviceState* device = open_at_least(INT_MIN)) return *device;
  }
  for (Plugin* plugin : plugins) {
    if (plugin->devices().empty()) causes.push_back(rejection(*plugin));
  }
  if (plugins.empty()) causes.emplace_back("no plugin was found. Set OMNIARRAY_PLUGIN_PATH");
  fail("no device is usable", causes, plugins);
}

}  // namespace omniarray::detail
