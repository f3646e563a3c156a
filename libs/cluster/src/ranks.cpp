// Where the work is done: which processes, and which device holds their points.
#include "ranks.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <omniarray/cluster.hpp>
#include <omniarray/creation.hpp>

namespace omniarray::cluster {
namespace {

class SingleRank final : public Communicator {
 public:
  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int size() const override { return 1; }
  [[nodiscard]] Device device() const override { return default_device(); }
  void together(const std::function<void()>& work) override { work(); }
  void allreduce_bytes(std::span<std::byte>, DType, Combine) override {}
  void broadcast_bytes(std::vector<std::byte>&, int) override {}
  std::vector<std::byte> gather_bytes(std::span<const std::byte> bytes, int) override {
    return allgather_bytes(bytes);
  }
  std::vector<std::byte> allgather_bytes(std::span<const std::byte> bytes) override {
    return {bytes.begin(), bytes.end()};
  }
};

/// How many processes the launcher started: 1 without one, and 0 if it does not say.
long launched_processes() {
  for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* value = std::getenv(variable)) return std::strtol(value, nullptr, 10);
  }
  return std::getenv("PMIX_RANK") != nullptr ? 0 : 1;
}

std::unique_ptr<Communicator> load_mpi() {
  Dl_info self{};
  dladdr(reinterpret_cast<const void*>(&load_mpi), &self);
  const auto path = std::filesystem::path(self.dli_fname).replace_filename(OA_MPI_LIBRARY);
  // An MPI library's own plugins expect its symbols to be global.
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* entry = library != nullptr ? dlsym(library, "oa_mpi_new_world") : nullptr;
  if (entry == nullptr) {
    throw Error(fmt::format(
        "join_launcher: an MPI launcher started this process, but omniarray::mpi cannot be loaded: "
        "{}. Build omniarray with MPI installed, or run without the launcher",
        dlerror()));
  }
  return std::unique_ptr<Communicator>(reinterpret_cast<Communicator* (*)()>(entry)());
}

}  // namespace

Communicator& single_rank() {
  static SingleRank alone;
  return alone;
}

std::unique_ptr<Communicator> join_launcher() {
  const long expected = launched_processes();
  if (expected == 1) return std::make_unique<SingleRank>();
  auto world = load_mpi();
  if (expected != 0 && world->size() != expected) {
    throw Error(fmt::format(
        "join_launcher: the launcher started {} processes, but MPI sees {}. Use the mpirun of the "
        "MPI that omniarray was built with",
        expected, world->size()));
  }
  return world;
}

Device holder_for(Device device) {
  const bool is_host = asarray<float>({0}, {1}, device).descriptor().address != nullptr;
  return is_host ? device : Device("openmp,serial");
}

}  // namespace omniarray::cluster
