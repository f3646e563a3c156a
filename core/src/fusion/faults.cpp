#include "fusion/faults.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace omniarray::detail {

Fault::Fault(DeviceState& device, std::vector<Check> checks)
    : device_(device), checks_(std::move(checks)) {
  const std::vector<std::int64_t> zeros(checks_.size());
  const std::size_t bytes = std::span(zeros).size_bytes();
  words_ = device.pool().acquire(bytes);
  device.upload(words(), 0, zeros.data(), bytes);
}

std::string Fault::message() {
  if (is_clean_) return {};
  std::vector<std::int64_t> found(checks_.size());
  device_.download(found.data(), words(), 0, std::span(found).size_bytes());
  for (std::size_t n = 0; n < found.size(); ++n) {
    if (found[n] == 0) continue;
    return fmt::format("{}: index {} is out of range for an axis of extent {}",
                       checks_[n].operation, found[n], checks_[n].extent);
  }
  is_clean_ = true;
  return {};
}

void merge(Faults& faults, const Faults& more) {
  for (const auto& fault : more) {
    if (!fault->is_known_clean() && std::ranges::find(faults, fault) == faults.end()) {
      faults.push_back(fault);
    }
  }
}

void settle(Faults& faults) {
  const auto failed =
      std::ranges::find_if(faults, [](const auto& fault) { return !fault->message().empty(); });
  faults = failed == faults.end() ? Faults() : Faults{*failed};
}

}  // namespace omniarray::detail
