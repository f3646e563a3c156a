// oa-kmeans: clusters the rows of a text table.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <map>
#include <omniarray/cluster.hpp>
#include <omniarray/omniarray.hpp>

#include "common/whole_number.hpp"
#include "report.hpp"
#include "table/table.hpp"

namespace oa = omniarray;

namespace {

struct Arguments {
  std::string file;
  std::int64_t k = 0;
  table::Options reading;
  oa::cluster::KMeansOptions clustering;
  bool json = false;
};

void add_character_option(CLI::App& app, const std::string& name, std::optional<char>& target,
                          const std::map<std::string, char>& choices, const std::string& help) {
  app.add_option_function<std::string>(
         name, [&target, choices](const std::string& choice) { target = choices.at(choice); }, help)
      ->check(CLI::IsMember(choices));
}

void describe(CLI::App& app, Arguments& arguments) {
  app.option_defaults()->always_capture_default();
  app.add_option("FILE", arguments.file, "A text table, or - for standard input")->required();
  app.add_option("-k", arguments.k, "The number of clusters")
      ->required()
      ->default_str("")
      ->transform(apps::whole_number<std::int64_t>(1));
  app.add_flag("--json", arguments.json, "Print the result as JSON");
  app.set_version_flag("--version", std::string(oa::version()));

  app.option_defaults()->group("Clustering");
  auto& clustering = arguments.clustering;
  app.add_option("--restarts", clustering.restarts, "Starts to try; the least inertia wins")
      ->transform(apps::whole_number(1));
  app.add_option("--seed", clustering.seed, "The same seed gives the same result")
      ->transform(apps::whole_number<std::uint64_t>(0));
  app.add_option("--max-iter", clustering.max_iterations, "The most iterations of one start")
      ->transform(apps::whole_number(1));
  app.add_option("--tol", clustering.tolerance,
                 "Stop when the centres' squared moves sum to this share of the mean variance");

  app.option_defaults()->group("Reading the table");
  auto& reading = arguments.reading;
  app.add_option_function<std::string>(
      "--columns", [&reading](const std::string& list) { reading.columns = list; },
      "Numbers, ranges or names, as in 1-4,7,mass; by default all that hold numbers");
  app.add_flag("--drop-missing", reading.drop_missing, "Skip rows that lack a value");
  app.add_flag_function(
      "--header,!--no-header", [&reading](std::int64_t count) { reading.header = count > 0; },
      "Whether the first row names the columns, if that is not plain");
  app.add_option("--skip", reading.skip, "Lines to ignore at the top")
      ->transform(apps::whole_number<std::int64_t>(0));
  add_character_option(
      app, "--delimiter", reading.delimiter,
      {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"bar", '|'}, {"space", ' '}},
      "What separates the fields, if that is not plain");
  add_character_option(app, "--decimal", reading.decimal, {{"point", '.'}, {"comma", ','}},
                       "The decimal mark; giving it also allows thousands separators");

  app.footer(
      "Examples:\n"
      "  oa-kmeans iris.csv -k 3 --restarts 50\n"
      "  oa-kmeans penguins.csv -k 3 --columns 10-13 --drop-missing --json\n\n"
      "OMNIARRAY_BACKEND picks the device; oa-info lists them.");
}

void run(const Arguments& arguments) {
  // A backend that cannot run should not cost the time that a large file takes to read.
  const oa::Device device = oa::default_device();
  table::Table input = table::read(arguments.file, arguments.reading);
  for (const std::string& note : input.notes) fmt::print(stderr, "oa-kmeans: {}\n", note);

  const oa::Shape shape{input.rows, std::ssize(input.columns)};
  const oa::Array points =
      device.default_real() == oa::float64
          ? oa::asarray(input.values, shape)
          : oa::asarray(std::vector<float>(input.values.begin(), input.values.end()), shape);
  input.values = std::vector<double>();

  const auto result = oa::cluster::kmeans(points, arguments.k, arguments.clustering);
  for (const std::string& warning : report::warnings(result)) {
    fmt::print(stderr, "oa-kmeans: {}\n", warning);
  }
  const report::Run outcome{input, arguments.clustering, result};
  fmt::print("{}\n", arguments.json ? report::json(outcome) : report::summary(outcome));
  if (std::fflush(stdout) != 0) throw fmt::system_error(errno, "cannot write the result");
}

}  // namespace

int main(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Clusters the rows of a table by k-means.", "oa-kmeans");
  describe(app, arguments);
  CLI11_PARSE(app, argc, argv);
  try {
    run(arguments);
  } catch (const std::exception& error) {
    fmt::print(stderr, "oa-kmeans: {}\n", error.what());
    return 1;
  }
  return 0;
}
