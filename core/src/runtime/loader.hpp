// Finds, loads and starts plugins.
#pragma once

#include <omniarray/plugin.h>

#include <atomic>
#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/device_state.hpp"

namespace omniarray::detail {

/// A plugin file. Each step is taken at most once, when first needed. It is never destroyed.
class Plugin {
 public:
  /// With a file in `shadowed_by`, this one is refused without being loaded.
  Plugin(std::string name, std::filesystem::path path, std::filesystem::path shadowed_by)
      : name_(std::move(name)), path_(std::move(path)), shadowed_by_(std::move(shadowed_by)) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Loads the file. Null if it was rejected.
  const oa_plugin* table();
  /// Starts the driver. Empty if that failed.
  std::deque<DeviceState>& devices();
  [[nodiscard]] bool has_started() const { return has_started_; }

  /// Why `devices()` was empty, and what to do about it.
  [[nodiscard]] const std::string& cause() const { return cause_; }
  [[nodiscard]] const std::string& cure() const { return cure_; }

 private:
  void load();
  void start();

  std::string name_;
  std::filesystem::path path_;
  std::filesystem::path shadowed_by_;
  std::once_flag loading_;
  std::once_flag starting_;
  std::atomic<bool> has_started_ = false;
  bool is_usable_ = false;
  std::shared_ptr<void> library_;  // never unloaded: drivers leave threads and exit handlers behind
  oa_plugin table_{};
  std::deque<DeviceState> devices_;
  std::string cause_;
  std::string cure_;
};

/// The plugin files in the search path, in order. Of two with one name, the later is rejected.
std::vector<Plugin*> find_plugins();

/// Every plugin that has ever been found.
std::vector<Plugin*> known_plugins();

}  // namespace omniarray::detail
