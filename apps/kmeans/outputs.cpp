#include "outputs.hpp"

#include <fmt/format.h>

#include <list>
#include <utility>

#include "plot.hpp"
#include "signals.hpp"
#include "table/cell.hpp"

namespace kmeans {
namespace {

namespace fs = std::filesystem;
using File = std::optional<std::string>;

constexpr std::int64_t piece_rows = 1 << 16;
constexpr std::int32_t no_label = -1;
constexpr std::int32_t blank_line = -2;

bool is_printed(const File& file) { return file == "-" || file == "/dev/stdout"; }
bool is_saved(const File& file) { return file && !is_printed(file); }

bool has_extension(const fs::path& file, std::string_view extension) {
  return table::spells(file.extension().string(), extension);
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code unknown;
  if (fs::equivalent(a, b, unknown)) return true;
  const fs::path first = fs::weakly_canonical(fs::absolute(a, unknown), unknown);
  return !first.empty() && first == fs::weakly_canonical(fs::absolute(b, unknown), unknown);
}

void check_formats(const Arguments& arguments) {
  if (arguments.plot_file && !has_extension(*arguments.plot_file, ".svg")) {
    throw std::runtime_error(fmt::format("--plot: {} must end in .svg", *arguments.plot_file));
  }
  for (const File& file : {arguments.labels_file, arguments.centres_file}) {
    for (const auto* other :
         {".gz", ".json", ".npz", ".ods", ".parquet", ".svg", ".xls", ".xlsx"}) {
      if (!file || !has_extension(*file, other)) continue;
      throw std::runtime_error(
          fmt::format("cannot write {}: name a .csv, .tsv or .npy file", *file));
    }
  }
  if (is_printed(arguments.labels_file) + is_printed(arguments.centres_file) + arguments.json > 1) {
    throw std::runtime_error("only one of --labels, --centres and --json can have standard output");
  }
}

/// Gives the first rank a label for every row of the file, in pieces that need little memory.
template <class Take>
void gather_labels(const Input& input, const oa::Array& labels, oa::Communicator& ranks,
                   Take take) {
  const table::RowKinds& kinds = input.outline().row_kinds;
  const auto counts = ranks.allgather(std::vector{std::ssize(kinds)});
  std::int64_t used = 0;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    for (std::int64_t start = 0; start < counts[rank]; start += piece_rows) {
      DeferredSignals::check();
      std::vector<std::int32_t> piece;
      if (rank == ranks.rank()) {
        const auto own = labels[oa::slice(used, used + piece_rows)].to_vector<std::int32_t>();
        auto next = own.begin();
        for (std::int64_t row = start; row < std::min(start + piece_rows, counts[rank]); ++row) {
          const table::RowKind kind = kinds[row];
          piece.push_back(kind == table::RowKind::kept    ? *next++
                          : kind == table::RowKind::blank ? blank_line
                                                          : no_label);
        }
        used += next - own.begin();
      }
      piece = ranks.gather(piece);
      if (ranks.rank() == 0) take(piece);
    }
  }
}

/// The lines match the input's, so that the two can be pasted side by side.
template <class Write>
void write_labels_text(const Input& input, const oa::Array& labels, oa::Communicator& ranks,
                       Write write) {
  std::string text(input.outline().lines_above, '\n');
  if (input.outline().header) text += "cluster\n";
  std::size_t blanks = 0;  // written only if a row follows
  gather_labels(input, labels, ranks, [&](const std::vector<std::int32_t>& piece) {
    for (const std::int32_t label : piece) {
      if (label == blank_line) {
        ++blanks;
        continue;
      }
      if (blanks > 0) text.append(std::exchange(blanks, 0), '\n');
      const fmt::format_int digits(label);
      text.append(digits.data(), digits.size()) += '\n';
    }
    write(text);
    text.clear();
  });
}

void append(oa::OutputFile& file, std::string_view text) {
  file.append(std::as_bytes(std::span(text)));
}

/// `file` is null on the other ranks.
void write_labels_npy(const Input& input, const oa::Array& labels, oa::Communicator& ranks,
                      oa::OutputFile* file) {
  std::vector rows{input.outline().row_kinds.rows()};
  ranks.allreduce(rows);
  if (file != nullptr) file->append_npy_header(oa::int32, rows);
  gather_labels(input, labels, ranks, [&](std::vector<std::int32_t>& piece) {
    std::erase(piece, blank_line);
    file->append(std::as_bytes(std::span(piece)));
  });
}

void save_files(const Arguments& arguments, const Input& input, const Outcome& outcome,
                oa::Communicator& ranks) {
  const std::string picture = arguments.plot_file ? plot(arguments, input, outcome, ranks) : "";
  const DeferredSignals deferred;
  std::list<oa::OutputFile> files;
  const auto open = [&](const File& file) {
    return is_saved(file) && ranks.rank() == 0 ? &files.emplace_back(*file) : nullptr;
  };

  if (oa::OutputFile* file = open(arguments.plot_file)) append(*file, picture);
  if (oa::OutputFile* file = open(arguments.centres_file)) {
    if (has_extension(*arguments.centres_file, ".npy")) {
      append_centres_npy(*file, outcome.centres, outcome.result.centres.dtype());
    } else {
      const char delimiter = has_extension(*arguments.centres_file, ".tsv") ? '\t' : ',';
      append(*file, centres_as_text(outcome.centres, input.outline().columns, delimiter));
    }
  }
  if (is_saved(arguments.labels_file)) {
    oa::OutputFile* file = open(arguments.labels_file);
    if (has_extension(*arguments.labels_file, ".npy")) {
      write_labels_npy(input, outcome.result.labels, ranks, file);
    } else {
      write_labels_text(input, outcome.result.labels, ranks,
                        [file](std::string_view text) { append(*file, text); });
    }
  }
  DeferredSignals::check();
  for (oa::OutputFile& file : files) file.commit();
}

}  // namespace

void check_outputs(const Arguments& arguments) {
  check_formats(arguments);
  std::vector<std::pair<std::string, std::string_view>> taken;
  for (const File& file : {File(arguments.file), arguments.weights_file, arguments.init_file,
                           arguments.predict_file}) {
    if (file) taken.emplace_back(*file == "-" ? "/dev/stdin" : *file, "an input");
  }
  const DeferredSignals deferred;
  for (const File& file : {arguments.labels_file, arguments.centres_file, arguments.plot_file}) {
    if (!is_saved(file)) continue;
    for (const auto& [other, what] : taken) {
      if (!same_file(*file, other)) continue;
      throw std::runtime_error(
          fmt::format("writing {} would replace {}: pick another name", *file, what));
    }
    taken.emplace_back(*file, "another output");
    const oa::OutputFile trial(*file);
  }
}

bool prints_table(const Arguments& arguments) {
  return is_printed(arguments.labels_file) || is_printed(arguments.centres_file);
}

void write_outputs(const Arguments& arguments, const Input& input, const Outcome& outcome,
                   oa::Communicator& ranks) {
  save_files(arguments, input, outcome, ranks);
  if (is_printed(arguments.labels_file))
    write_labels_text(input, outcome.result.labels, ranks, print);
  if (is_printed(arguments.centres_file) && ranks.rank() == 0) {
    print(centres_as_text(outcome.centres, input.outline().columns, ','));
  }
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw fmt::system_error(errno, "cannot write the result");
  }
}

}  // namespace kmeans
