// All of a backend for the host's own cores, but its threads.
#pragma once

#include <omniarray/sdk/backend.hpp>
#include <omniarray/sdk/host/workers.hpp>

namespace omniarray::sdk::host {

class HostBackend : public Backend {
 public:
  struct Options {
    int priority = 0;
    bool may_compile = false;
    std::unique_ptr<Threads> threads;  ///< null for the calling thread alone
  };

  explicit HostBackend(Options options);

  [[nodiscard]] int device_count() const override { return 1; }
  void describe(int index, oa_device_info& info) const override;
  std::unique_ptr<Device> open(int index, oa_pool* pool) override;

 private:
  int priority_;
  bool may_compile_;
  Workers workers_;
};

}  // namespace omniarray::sdk::host
