#include "table.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <deque>
#include <future>

#include "blocks.hpp"
#include "dialect.hpp"
#include "parser.hpp"
#include "totals.hpp"

namespace table {
namespace {

/// One thread reads and gathers the blocks, and it cannot keep more than these busy.
constexpr int most_threads = 16;

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : most_threads;
}

/// A block on its way through a thread.
struct Job {
  Job(const Plan& plan, const Options& options) : parser(plan, options) {}

  /// Lines count from 0, because those of earlier blocks may not be counted yet.
  void run(bool narrow) {
    batch = &parser.parse({text, 0});
    restorable = narrow && round_to_float32(batch->values, rounded);
  }

  std::string text;
  Parser parser;
  const Batch* batch = nullptr;
  std::vector<float> rounded;
  bool restorable = false;
  std::future<void> done;  ///< last, so that it waits before the rest is destroyed
};

/// Joins the blocks' rows, in the file's order.
class Gatherer {
 public:
  Gatherer(const Plan& plan, const Options& options, std::int64_t line)
      : plan_(plan), options_(options), reader_(plan.delimiter), line_(line) {
    table.values = Numbers(options.precision == Precision::float64);
  }

  void add(Job& job) {
    try {
      job.done.get();
    } catch (const Error&) {
      job.parser.parse({job.text, line_});  // fails again, now with the right line
      throw;
    }
    const Batch& batch = *job.batch;
    if (options_.precision == Precision::least && !job.restorable) table.values.widen();
    table.values.append(table.values.is_wide() ? std::as_bytes(std::span(batch.values))
                                               : std::as_bytes(std::span(job.rounded)));
    table.weights.append(std::as_bytes(std::span(batch.weights)));
    for (const auto& [kind, count] : batch.runs) table.row_kinds.append(kind, count);
    table.rows += batch.rows;
    table.dropped_rows += batch.dropped_rows;
    if (Cursor last = batch.last_row; !last.text.empty()) {
      last.line += line_;
      reader_.read(last, last_row);
      last_gaps_ = 0;
    }
    last_gaps_ += batch.last_gaps;
    gaps_.add(line_ + batch.gaps.first_line, batch.gaps.count);
    line_breaks_.add(line_ + batch.line_breaks.first_line, batch.line_breaks.count);
    subtotals_.add(line_ + batch.subtotals.first_line, batch.subtotals.count);
    table.long_integers = table.long_integers || batch.long_integers;
    if (plan_.blank_is_missing && !options_.drop_missing && gaps_.count > last_gaps_) {
      throw Error(fmt::format(
          "line {}, column {}: the value is missing: give --drop-missing to skip such rows",
          gaps_.first_line, plan_.columns[0].label()));
    }
    line_ += batch.lines;
    if (options_.on_progress) options_.on_progress(table.rows);
  }

  /// Accounts for the odd rows, after the last block.
  void finish() {
    const auto note = [&](Sightings seen, std::string_view what) {
      if (seen.count == 0) return;
      const std::string more = seen.count > 1 ? fmt::format(" and {} more", seen.count - 1) : "";
      table.notes.push_back(fmt::format("line {}{}: {}", seen.first_line, more, what));
    };
    gaps_.count -= last_gaps_;
    if (plan_.blank_is_missing) {
      table.dropped_rows += gaps_.count;
      table.row_kinds.drop_last_left_out(last_gaps_);
    } else {
      note(gaps_, "skipped a row of empty cells");
    }
    note(line_breaks_, "a field in quotes runs over several lines, which are read as one row");
    note(subtotals_, "a row is labelled as a total, and is clustered like the others");
  }

  Table table;
  Record last_row;

 private:
  const Plan& plan_;
  const Options& options_;
  RecordReader reader_;
  std::int64_t line_;
  Sightings gaps_;
  std::int64_t last_gaps_ = 0;
  Sightings line_breaks_;
  Sightings subtotals_;
};

void parse_blocks(std::string_view first, Blocks& blocks, const Plan& plan, const Options& options,
                  Gatherer& gatherer) {
  // One more than the cores, so that none idles while the oldest block is gathered.
  const std::size_t most_jobs = std::min(usable_cores(), most_threads) + 1;
  std::deque<std::unique_ptr<Job>> jobs;
  auto job = std::make_unique<Job>(plan, options);
  job->text = first;
  do {
    const bool narrow = !gatherer.table.values.is_wide();
    job->done = std::async(std::launch::async, &Job::run, job.get(), narrow);
    jobs.push_back(std::move(job));
    if (jobs.size() <= most_jobs) {
      job = std::make_unique<Job>(plan, options);
    } else {
      job = std::move(jobs.front());
      jobs.pop_front();
      gatherer.add(*job);
    }
  } while (blocks.next(job->text));
  for (const auto& running : jobs) gatherer.add(*running);
}

/// The first blocks: enough of them to judge by, even if rows are very long.
std::string read_head(Blocks& blocks) {
  constexpr std::int64_t enough_lines = 30;
  std::string head;
  std::int64_t lines = 0;
  for (std::string block; lines < enough_lines && blocks.next(block); head += block) {
    for (Cursor cursor{block}; !cursor.text.empty() && lines < enough_lines;) {
      if (!cursor.take_line().empty()) ++lines;
    }
  }
  return head;
}

[[noreturn]] void refuse_without_numbers(Cursor cursor, char delimiter, bool is_empty) {
  // A misplaced quote may be what cut the sample short, and reading on reports it.
  RecordReader reader(delimiter);
  for (Record record; !cursor.text.empty();) reader.read(cursor, record);
  throw Error(is_empty ? "there are no rows of data"
                       : "no row has a number; if that is wrong, give --delimiter");
}

}  // namespace

std::string Column::label() const {
  return name.empty() ? std::to_string(index + 1)
                      : fmt::format("{} ({})", index + 1, excerpt(name));
}

Table read(Source& source, const Options& given) {
  Blocks blocks(source, given.skip, given.skip_last.value_or(0));
  Options options = given;
  if (!options.delimiter) options.delimiter = blocks.delimiter();
  const std::string head = read_head(blocks);
  Cursor cursor{head, blocks.first_line()};
  std::vector<std::string> notes;
  const char delimiter = options.delimiter ? *options.delimiter : detect_delimiter(cursor, notes);
  const std::vector<Record> sample = sample_records(cursor, delimiter);
  if (std::ranges::none_of(sample, has_number)) {
    refuse_without_numbers(cursor, delimiter, sample.empty());
  }
  const Plan plan = make_plan(sample, delimiter, options);

  const std::int64_t top = sample[plan.layout.title_records].line;
  while (cursor.line < top) cursor.take_line();
  if (Record names; plan.layout.header) RecordReader(delimiter).read(cursor, names);
  Gatherer gatherer(plan, options, cursor.line);
  notes.insert(notes.end(), plan.notes.begin(), plan.notes.end());
  gatherer.table.notes = std::move(notes);
  parse_blocks(cursor.text, blocks, plan, options, gatherer);
  gatherer.finish();

  Table table = std::move(gatherer.table);
  if (table.rows == 0) throw Error("every row has a missing value: pick columns with --columns");
  table.columns.assign(plan.columns.begin(), plan.columns.end() - (options.weights ? 1 : 0));
  table.lines_above = top - 1;
  table.header = plan.layout.header;
  if (!options.skip_last) check_for_totals(table, gatherer.last_row, sample);
  return table;
}

}  // namespace table
