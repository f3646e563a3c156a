#include "input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>
#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/interop.hpp>
#include <omniarray/reductions.hpp>
#include <random>
#include <utility>

#include "npy.hpp"

namespace kmeans {
namespace {

using table::Precision;
using table::RowKind;

oa::Array wrap(const std::shared_ptr<table::Numbers>& numbers, const oa::Shape& shape,
               oa::Device holder) {
  const oa::DType dtype = numbers->is_wide() ? oa::float64 : oa::float32;
  if (numbers->size() == 0) return oa::zeros(shape, dtype, holder);
  return oa::wrap_host(numbers->data(), shape, dtype,
                       {.unchanging = true, .owner = numbers, .device = holder});
}

table::Numbers part_of(const table::Numbers& all, std::int64_t start, std::int64_t stop) {
  const std::size_t item = all.is_wide() ? sizeof(double) : sizeof(float);
  table::Numbers part(all.is_wide());
  part.append({static_cast<const std::byte*>(all.data()) + start * item, (stop - start) * item});
  return part;
}

/// A limit on a device's memory binds only points that are held elsewhere.
oa::Device holder_for(const Arguments& arguments, oa::Device device) {
  return arguments.clustering.placement.memory_limit > 0 ? oa::Device("serial")
                                                         : oa::cluster::holder_for(device);
}

/// The sum of `count` over the ranks before this one, and over all.
std::pair<std::int64_t, std::int64_t> place_among(oa::Communicator& ranks, std::int64_t count) {
  const std::vector<std::int64_t> counts = ranks.allgather(std::vector{count});
  return {std::reduce(counts.begin(), counts.begin() + ranks.rank()),
          std::reduce(counts.begin(), counts.end())};
}

}  // namespace

void check_same_on_all(oa::Communicator& ranks, std::int64_t rows,
                       const std::function<std::vector<double>(std::int64_t)>& row) {
  if (ranks.size() == 1) return;
  constexpr std::int64_t steps = 8;
  std::string bytes;
  for (std::int64_t step = 0; step <= steps; ++step) {
    bytes += fmt::format("{};", fmt::join(row((rows - 1) * step / steps), ","));
  }
  const auto hash = static_cast<std::int64_t>(std::hash<std::string>()(bytes));
  const std::vector<std::int64_t> all = ranks.allgather(std::vector{rows, hash});
  for (std::size_t at = 2; at < all.size(); at += 2) {
    if (all[at] == all[0] && all[at + 1] == all[1]) continue;
    throw table::Error(fmt::format(
        "ranks 0 and {} see different files, of {} and {} rows: give every rank the same copy",
        at / 2, all[0], all[at]));
  }
}

Input::Input(const Arguments& arguments, const table::Options& reading, bool wide,
             oa::Communicator& ranks, Terminal& terminal)
    : ranks_(ranks), holder_(holder_for(arguments, ranks.device())) {
  if (arguments.file == "-" && ranks.size() > 1) {
    throw table::Error("standard input reaches only one of the ranks: name a file");
  }
  const std::optional<oa::DType> dtype = arguments.clustering.dtype;
  table::Options options = reading;
  options.precision = wide ? Precision::float64 : Precision::least;
  read_file(arguments.file, [&](table::Source& source) {
    if (source.starts_with(npy_magic)) return read_npy(source, arguments, options);
    if (dtype == oa::float64 || arguments.predict_file || !ranks.device().supports(oa::float64)) {
      options.precision = Precision::float64;
    }
    if (dtype == oa::float32 && !wide) options.precision = Precision::float32;
    read_text(source, options, terminal);
  });
  if (const auto& file = arguments.weights_file) {
    read_file(*file, [&](table::Source& source) { read_weights(source, *file); });
  }
}

void Input::read_text(table::Source& source, table::Options reading, Terminal& terminal) {
  reading.on_progress = [&](std::int64_t rows) {
    const std::optional<double> share = source.share_read();
    terminal.show_progress(fmt::format("reading: {} rows{}", rows,
                                       share ? fmt::format(", {:.0f}%", 100 * *share) : ""));
  };
  table::Table table = table::read(source, reading);
  if (reading.precision == Precision::least) {
    if (std::cmp_less_equal(table.values.size(), small_table)) table.values.widen();
    rounded_ = !table.values.is_wide();
  }
  check_same_on_all(ranks_, table.rows, [&](std::int64_t row) {
    std::vector<double> values(table.columns.size());
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = table.values[row * values.size() + i];
    return values;
  });
  if (ranks_.size() > 1) keep_share(table);
  adopt(std::move(table));
}

void Input::keep_share(table::Table& table) const {
  const oa::Slice share = ranks_.share(table.rows);
  const std::int64_t start = *share.start;
  const std::int64_t stop = *share.stop;
  table::RowKinds kinds;
  std::int64_t kept = 0;
  for (std::size_t row = 0; row < table.row_kinds.size(); ++row) {
    // Other rows go with the next one that is kept, or else to the last rank.
    const bool trailing = kept == table.rows && ranks_.rank() == ranks_.size() - 1;
    if ((kept >= start && kept < stop) || trailing) kinds.append(table.row_kinds[row]);
    if (table.row_kinds[row] == RowKind::kept) ++kept;
  }
  const auto width = std::ssize(table.columns);
  table.values = part_of(table.values, start * width, stop * width);
  if (table.weights.size() > 0) table.weights = part_of(table.weights, start, stop);
  table.row_kinds = std::move(kinds);
  table.rows = stop - start;
  if (ranks_.rank() > 0) table.dropped_rows = 0;
}

void Input::read_npy(table::Source& source, const Arguments& arguments, table::Options reading) {
  if (reading.delimiter || reading.decimal || reading.header || reading.skip > 0 ||
      reading.skip_last) {
    throw table::Error("it is a .npy file, so leave out the options that describe text");
  }
  const NpyFile npy(source, arguments.file, holder_);
  check_same_on_all(ranks_, npy.rows(),
                    [&](std::int64_t row) { return npy.load(row, row + 1).to_vector<double>(); });
  const oa::Slice share = ranks_.share(npy.rows());
  bool as_stored = !reading.columns && !reading.weights && !reading.drop_missing &&
                   reading.precision == Precision::least;
  if (as_stored) {
    points_ = npy.load(*share.start, *share.stop);
    // Reading it as a table finds the place of the fault.
    as_stored = !oa::is_floating(npy.dtype()) || oa::all(oa::isfinite(points_)).item<bool>();
  }
  if (as_stored) {
    outline_.columns = npy.columns();
    outline_.rows = points_.shape(0);
    outline_.row_kinds.append(RowKind::kept, outline_.rows);
    count_all_rows();
  } else {
    points_ = oa::Array();
    const bool narrow =
        reading.precision == Precision::least
            ? oa::result_type(npy.dtype(), oa::float32) == oa::float32
            : arguments.clustering.dtype == oa::float32 && npy.dtype() == oa::float32;
    reading.precision = narrow ? Precision::float32 : Precision::float64;
    adopt(npy.read(*share.start, *share.stop, reading));
    outline_.long_integers = npy.dtype() == oa::int64 || npy.dtype() == oa::uint64;
  }
  if (npy.shape().size() > 2) {
    outline_.notes.push_back(fmt::format("read the array of shape ({}) as rows of {} columns",
                                         fmt::join(npy.shape(), ", "), npy.columns().size()));
  }
}

void Input::adopt(table::Table table) {
  values_ = std::make_shared<table::Numbers>(std::move(table.values));
  const auto weights = std::make_shared<table::Numbers>(std::move(table.weights));
  outline_ = std::move(table);
  wrap_values();
  // A rank without rows cannot tell by itself that there are weights.
  if (place_among(ranks_, std::ssize(*weights)).second > 0) {
    weights_ = wrap(weights, {outline_.rows}, holder_);
  }
  count_all_rows();
}

void Input::wrap_values() {
  points_ = wrap(values_, {std::ssize(*values_) / width(), width()}, holder_);
}

void Input::count_all_rows() {
  std::tie(first_row_, outline_.rows) = place_among(ranks_, outline_.rows);
  outline_.dropped_rows = place_among(ranks_, outline_.dropped_rows).second;
  if (outline_.rows == 0) throw table::Error("every row has a missing value");
}

void Input::read_weights(table::Source& source, const std::string& file) {
  const table::RowKinds& kinds = outline_.row_kinds;
  const std::int64_t count = kinds.rows();
  const auto [start, total] = place_among(ranks_, count);
  const auto check_shape = [total = total](std::int64_t rows, std::size_t columns) {
    if (rows == total && columns == 1) return;
    throw table::Error(fmt::format("it has {} rows of {} numbers, but the data needs {} rows of 1",
                                   rows, columns, total));
  };

  table::Numbers given;
  if (source.starts_with(npy_magic)) {
    const NpyFile npy(source, file, holder_);
    check_shape(npy.rows(), npy.columns().size());
    check_same_on_all(ranks_, total,
                      [&](std::int64_t row) { return npy.load(row, row + 1).to_vector<double>(); });
    given = npy.read(start, start + count, {}).values;
  } else {
    const table::Table text = table::read(source, {.skip_last = 0, .rows_are_known = true});
    check_shape(text.rows, text.columns.size());
    check_same_on_all(ranks_, total,
                      [&](std::int64_t row) { return std::vector{text.values[row]}; });
    given = part_of(text.values, start, start + count);
  }
  const auto kept = std::make_shared<table::Numbers>();
  for (std::size_t row = 0, next = 0; row < kinds.size(); ++row) {
    if (kinds[row] == RowKind::blank) continue;
    const double weight = given[next++];
    if (kinds[row] == RowKind::kept) kept->append(std::as_bytes(std::span(&weight, 1)));
  }
  weights_ = wrap(kept, {points_.shape(0)}, holder_);
}

void Input::widen() {
  points_ = oa::Array();
  values_->widen();
  rounded_ = false;
  wrap_values();
}

void Input::rescale(const Scaling& scaling) {
  points_ = oa::Array();
  if (values_->is_wide()) {
    scaling.apply(std::span(static_cast<double*>(values_->data()), values_->size()));
  } else {
    scaling.apply(std::span(static_cast<float*>(values_->data()), values_->size()));
  }
  wrap_values();
}

oa::Array Input::sample(std::int64_t count) const {
  const std::int64_t rows = outline_.rows;
  count = std::min(count, rows);
  // One row from anywhere in each stretch: evenly spaced ones could fall in step with the data.
  std::mt19937_64 random;
  std::vector<std::int64_t> positions;
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t start = i * rows / count;
    const std::int64_t position = start + random() % ((i + 1) * rows / count - start) - first_row_;
    if (position >= 0 && position < points_.shape(0)) positions.push_back(position);
  }
  return oa::asarray(positions, std::nullopt, holder_);
}

}  // namespace kmeans
