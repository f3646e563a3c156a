// Kernels in OpenCL C, for every backend.
#pragma once

#include <filesystem>
#include <map>
#include <omniarray/arguments.hpp>
#include <omniarray/event.hpp>
#include <string>

namespace omniarray {

namespace detail {
class GridSource;
}

/// The work-items of a launch: `n`, `{width, height}`, or `Grid(width, height).in_groups(16, 16)`.
struct Grid {
  /// One to three numbers. The first changes fastest, as in OpenCL.
  using Extents = std::vector<std::int64_t>;

  template <std::integral... T>
    requires(sizeof...(T) >= 1 && sizeof...(T) <= 3)
  Grid(T... sizes) : size{static_cast<std::int64_t>(sizes)...} {}
  explicit Grid(Extents sizes) : size(std::move(sizes)) {}

  /// With this work-group size, which must divide the grid. Otherwise the backend chooses.
  template <std::integral... T>
  [[nodiscard]] Grid in_groups(T... sizes) const {
    Grid grid = *this;
    grid.group = {static_cast<std::int64_t>(sizes)...};
    return grid;
  }

  /// With global ids that start here.
  template <std::integral... T>
  [[nodiscard]] Grid from(T... offsets) const {
    Grid grid = *this;
    grid.offset = {static_cast<std::int64_t>(offsets)...};
    return grid;
  }

  Extents size;
  Extents group;
  Extents offset;
};

struct SourceOptions {
  /// As for clBuildProgram: "-D TILE=16 -I include". Put double quotes round a word with spaces.
  std::string options;
  /// By backend, source that replaces the kernels of the same names: CUDA C++ for "cuda", and
  /// OpenCL C for the others.
  std::map<std::string, std::string> variants;
  /// What messages call the source.
  std::string file_name = "source";
};

/// One kernel. It is compiled for a device at its first launch there. Copies share that work.
class OA_API GridKernel {
 public:
  /// The only kernel in `source`. Throws CompileError if its signature cannot be read.
  explicit GridKernel(std::string source, const SourceOptions& options = {});

  /// Compiles now. Throws CompileError.
  void compile(std::optional<Device> device = {}) const;

  // NOLINTBEGIN(modernize-use-nodiscard): a blocking launch needs no event
  Event launch(const Grid& grid, const Arguments& arguments,
               const LaunchOptions& options = {}) const;

  template <std::convertible_to<Argument>... Each>
  Event operator()(const Grid& grid, const Each&... arguments) const {
    return launch(grid, Arguments{Argument(arguments)...});
  }
  // NOLINTEND(modernize-use-nodiscard)

 private:
  friend class KernelSource;
  GridKernel(std::shared_ptr<detail::GridSource> source, std::string name)
      : source_(std::move(source)), name_(std::move(name)) {}

  std::shared_ptr<detail::GridSource> source_;
  std::string name_;
};

/// OpenCL C with any number of kernels.
class OA_API KernelSource {
 public:
  /// Preprocesses it and reads the signatures. Throws CompileError.
  explicit KernelSource(std::string source, const SourceOptions& options = {});
  /// The file's folder is searched for its #include files.
  static KernelSource from_file(const std::filesystem::path& path, SourceOptions options = {});

  [[nodiscard]] std::vector<std::string> kernel_names() const;
  /// Throws ValueError, with the names that there are, if none has this one.
  [[nodiscard]] GridKernel kernel(std::string_view name) const;

 private:
  std::shared_ptr<detail::GridSource> source_;
};

}  // namespace omniarray
