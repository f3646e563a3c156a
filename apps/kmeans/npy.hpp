// Reading a .npy file as a table.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <omniarray/array.hpp>

#include "table/table.hpp"

namespace kmeans {

namespace oa = omniarray;

constexpr std::string_view npy_magic = "\x93NUMPY";

/// An array whose first axis counts the rows. Any others make up the columns.
class NpyFile {
 public:
  /// Rows are read out of order, so a pipe or a packed file is first copied to a nameless file.
  NpyFile(table::Source& source, const std::filesystem::path& path, oa::Device holder);
  NpyFile(std::string_view contents, oa::Device holder);

  [[nodiscard]] const oa::Shape& shape() const { return shape_; }
  [[nodiscard]] std::int64_t rows() const { return shape_[0]; }
  [[nodiscard]] std::vector<table::Column> columns() const;
  [[nodiscard]] oa::DType dtype() const { return dtype_; }

  /// (stop - start, columns), in the stored type.
  [[nodiscard]] oa::Array load(std::int64_t start, std::int64_t stop) const;
  /// The same rows as the options have them, with the checks that text gets.
  [[nodiscard]] table::Table read(std::int64_t start, std::int64_t stop,
                                  const table::Options& options) const;

 private:
  void append_to_copy(std::string_view bytes);
  void inspect();

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> copy_{nullptr, std::fclose};
  std::filesystem::path path_;
  oa::Device holder_;
  oa::Shape shape_;
  std::int64_t width_ = 1;
  oa::DType dtype_ = oa::float64;
};

}  // namespace kmeans
