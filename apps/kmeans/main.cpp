// oa-kmeans: clusters the rows of a table.
#include <fmt/format.h>

#include "outputs.hpp"
#include "report.hpp"

namespace kmeans {
namespace {

std::optional<Centres> read_given_centres(const Arguments& arguments, oa::Communicator& ranks,
                                          Terminal& terminal) {
  const auto& file = arguments.predict_file ? arguments.predict_file : arguments.init_file;
  if (!file) return std::nullopt;
  Centres centres =
      read_centres(*file, arguments.reading, oa::cluster::holder_for(ranks.device()), terminal);
  check_same_on_all(ranks, centres.count(), [&](std::int64_t row) {
    const auto start = centres.values.begin() + row * static_cast<std::int64_t>(centres.width);
    return std::vector(start, start + static_cast<std::int64_t>(centres.width));
  });
  if (arguments.k && *arguments.k != centres.count()) {
    throw std::runtime_error(
        fmt::format("-k is {}, but {} holds {} centres", *arguments.k, *file, centres.count()));
  }
  if (arguments.predict_file && arguments.standardize && centres.scale.empty()) {
    throw std::runtime_error(fmt::format(
        "{} records no scales, so its centres were not fitted with --standardize", *file));
  }
  return centres;
}

void run(const Arguments& arguments, oa::Communicator& ranks, Terminal& terminal) {
  // What is bound to fail should not first cost the time that a large file takes to read.
  const oa::Device device = ranks.device();
  if (ranks.rank() == 0) check_outputs(arguments);
  const std::optional<Centres> given = read_given_centres(arguments, ranks, terminal);

  if (arguments.clustering.placement.memory_limit > 0 && device == oa::Device("serial")) {
    terminal.say("--device-memory has no effect on serial, which works where the points are held");
  }

  table::Options reading = arguments.reading;
  if (arguments.predict_file) reading.names = given->names;
  const bool scaled = arguments.predict_file ? !given->scale.empty() : arguments.standardize;
  Input input(arguments, reading, scaled, ranks, terminal);
  for (const std::string& note : report::notes(input.outline())) terminal.say(note);

  const Outcome outcome = cluster(arguments, input, given, ranks, terminal);
  terminal.clear_progress();
  if (!arguments.predict_file) {
    for (const std::string& warning : report::warnings(outcome.result)) terminal.say(warning);
  }
  write_outputs(arguments, input, outcome, ranks);
  if (ranks.rank() > 0) return;
  const report::Run run{arguments, input.outline(), outcome, device, ranks.size()};
  if (prints_table(arguments)) {
    std::fputs(report::summary(run).c_str(), stderr);
  } else {
    print(arguments.json ? report::json(run) : report::summary(run));
  }
}

/// The library's messages start with the name of its function, which means nothing here.
std::string_view message_of(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
    return "out of memory: try fewer --columns, --dtype float32, or a .npy file under mpirun";
  }
  std::string_view message = error.what();
  for (const std::string_view function : {"kmeans: ", "predict: ", "column_statistics: "}) {
    if (message.starts_with(function)) message.remove_prefix(function.size());
  }
  return message;
}

}  // namespace
}  // namespace kmeans

int main(int argc, char** argv) {
  std::unique_ptr<omniarray::Communicator> ranks;
  kmeans::Terminal terminal(false);
  try {
    ranks = omniarray::cluster::join_launcher();
    const bool silent = ranks->rank() > 0;
    terminal = kmeans::Terminal(silent);
    const auto parsed = kmeans::parse_arguments(argc, argv, silent);
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    ranks->together([&] { kmeans::run(std::get<kmeans::Arguments>(parsed), *ranks, terminal); });
  } catch (const std::exception& error) {
    terminal.say(kmeans::message_of(error));
    return 1;
  }
  return 0;
}
