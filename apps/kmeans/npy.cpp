#include "npy.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <omniarray/errors.hpp>
#include <omniarray/io.hpp>
#include <omniarray/manipulation.hpp>

#include "table/selection.hpp"

namespace kmeans {
namespace {

constexpr std::int64_t piece_values = 1 << 18;

/// Copies the row's cells in `columns` to the end of `values`, unless it is to be dropped.
bool take_row(const double* row, std::int64_t number, std::span<const table::Column> columns,
              bool drop_missing, std::vector<double>& values) {
  bool complete = true;
  for (const table::Column& column : columns) {
    const double value = row[column.index];
    if (std::isfinite(value)) continue;
    complete = false;
    if (drop_missing && std::isnan(value)) continue;
    throw table::Error(fmt::format(
        "row {}, column {}: {}", number, column.label(),
        std::isnan(value) ? "the value is missing (NaN): give --drop-missing to skip such rows"
                          : "the value is not a finite number"));
  }
  if (!complete) return false;
  for (const table::Column& column : columns) values.push_back(row[column.index]);
  return true;
}

}  // namespace

NpyFile::NpyFile(table::Source& source, const std::filesystem::path& path, oa::Device holder)
    : path_(path), holder_(holder) {
  if (!source.is_plain_file()) {
    for (std::string bytes; source.append_to(bytes, 1 << 20); bytes.clear()) append_to_copy(bytes);
  }
  inspect();
}

NpyFile::NpyFile(std::string_view contents, oa::Device holder) : holder_(holder) {
  append_to_copy(contents);
  inspect();
}

void NpyFile::append_to_copy(std::string_view bytes) {
  if (!copy_) copy_.reset(std::tmpfile());
  if (!copy_ || std::fwrite(bytes.data(), 1, bytes.size(), copy_.get()) != bytes.size() ||
      std::fflush(copy_.get()) != 0) {
    throw table::Error(fmt::system_error(errno, "cannot copy it to /tmp").what());
  }
  path_ = fmt::format("/proc/self/fd/{}", fileno(copy_.get()));
}

void NpyFile::inspect() {
  try {
    shape_ = oa::stored_shape(path_);
    if (shape_.empty()) throw table::Error("it holds one number, not rows");
    const oa::Array top = oa::load(path_, oa::slice(0, 1), holder_);
    if (top.size() == 0) throw table::Error("there are no rows of data");
    width_ = top.size();
    dtype_ = top.dtype();
  } catch (const oa::Error& error) {
    // The caller names the file, whose path here may be that of the copy.
    const std::string_view message = error.what();
    const std::string path = fmt::format("'{}': ", path_.string());
    const std::size_t at = message.find(path);
    throw table::Error(std::string(message.substr(at == message.npos ? 0 : at + path.size())));
  }
  if (oa::is_complex(dtype_)) {
    throw table::Error("its numbers are complex: save their two parts as columns");
  }
}

std::vector<table::Column> NpyFile::columns() const {
  std::vector<table::Column> all(width_);
  for (std::size_t index = 0; index < all.size(); ++index) all[index].index = index;
  return all;
}

oa::Array NpyFile::load(std::int64_t start, std::int64_t stop) const {
  return oa::reshape(oa::load(path_, oa::slice(start, stop), holder_), {stop - start, width_});
}

table::Table NpyFile::read(std::int64_t start, std::int64_t stop,
                           const table::Options& options) const {
  table::Table table;
  std::optional<table::Column> weights;
  if (options.weights) weights = table::select_weights(*options.weights, columns());
  table.columns = table::select_columns(options.columns.value_or("1-"), columns(), weights);
  table.values = table::Numbers(options.precision == table::Precision::float64);
  std::vector<table::Column> wanted = table.columns;
  if (weights) wanted.push_back(*weights);

  const std::int64_t step = std::max<std::int64_t>(piece_values / width_, 1);
  for (; start < stop; start += step) {
    const std::vector<double> piece = load(start, std::min(start + step, stop)).to_vector<double>();
    std::vector<double> values;
    for (std::int64_t row = 0; row * width_ < std::ssize(piece); ++row) {
      const bool kept =
          take_row(&piece[row * width_], start + row + 1, wanted, options.drop_missing, values);
      table.row_kinds.append(kept ? table::RowKind::kept : table::RowKind::left_out);
      ++(kept ? table.rows : table.dropped_rows);
      if (!kept || !weights) continue;
      table.weights.append(std::as_bytes(std::span(values).last(1)));
      values.pop_back();
    }
    if (table.values.is_wide()) {
      table.values.append(std::as_bytes(std::span(values)));
    } else {
      const std::vector<float> narrow(values.begin(), values.end());
      table.values.append(std::as_bytes(std::span(narrow)));
    }
  }
  return table;
}

}  // namespace kmeans
