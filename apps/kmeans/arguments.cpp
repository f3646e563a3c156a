#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <map>
#include <omniarray/settings.hpp>
#include <sstream>

#include "common/whole_number.hpp"

namespace kmeans {
namespace {

using apps::whole_number;

constexpr auto examples = R"(Examples:
  oa-kmeans iris.csv -k 3 --restarts 50 --plot iris.svg
  oa-kmeans penguins.csv -k 3 --columns 10-13 --drop-missing --standardize \
      --labels labels.csv --centres centres.csv
  oa-kmeans more-penguins.csv --predict centres.csv --labels -
  curl -s "$URL" | oa-kmeans - -k 8 --columns lon,lat --weights population --json
  mpirun -n 4 oa-kmeans points.npy -k 256 --labels labels.npy

OMNIARRAY_BACKEND picks the device; oa-info lists them.)";

template <class T>
CLI::Option* add_optional(CLI::App& app, const std::string& name, const std::string& type,
                          std::optional<T>& target, const std::string& help) {
  return app
      .add_option_function<T>(
          name, [&target](const T& value) { target = value; }, help)
      ->type_name(type);
}

template <class T>
void add_choice(CLI::App& app, const std::string& name, std::optional<T>& target,
                const std::map<std::string, T>& choices, const std::string& help) {
  app.add_option_function<std::string>(
         name, [&target, choices](const std::string& choice) { target = choices.at(choice); }, help)
      ->type_name("NAME")
      ->check(CLI::IsMember(choices).description(""));
}

void describe_clustering(CLI::App& app, Arguments& arguments) {
  app.option_defaults()->group("Clustering");
  auto& clustering = arguments.clustering;
  const auto set_start = [&](const std::string& start) {
    if (start == "random") {
      clustering.seeding = oa::cluster::Seeding::random;
    } else if (start != "k-means++" && start != "kmeans++") {
      arguments.init_file = start;
    }
  };
  app.add_option_function<std::string>("--init", set_start,
                                       "k-means++ (default), random, or a file of centres")
      ->type_name("HOW");
  app.add_option("--restarts", clustering.restarts, "Starts to try; the least inertia wins")
      ->type_name("N")
      ->transform(whole_number(1));
  app.add_option("--seed", clustering.seed, "The same seed gives the same result")
      ->type_name("N")
      ->transform(whole_number<std::uint64_t>(0));
  app.add_option("--max-iter", clustering.max_iterations, "The most iterations of one start")
      ->type_name("N")
      ->transform(whole_number(1));
  add_optional(app, "--tol", "T", arguments.tolerance,
               "Stop when the centres' squared moves sum to T times\n"
               "the mean variance (1e-4; for small tables 0)");
  app.add_flag("--standardize", arguments.standardize, "Give each column a variance of 1");
  add_optional(app, "--weights", "COLUMN", arguments.reading.weights,
               "The column that holds the rows' weights");
  add_optional(app, "--weights-file", "FILE", arguments.weights_file, "One weight for each row");
  add_optional(app, "--predict", "FILE", arguments.predict_file,
               "Only assign the rows to these saved centres");
  add_choice(app, "--dtype", clustering.dtype, {{"float32", oa::float32}, {"float64", oa::float64}},
             "float32 or float64; by default what the data needs");
  app.add_option("--device-memory", clustering.placement.memory_limit,
                 "Stream the data through this much, as in 4GiB")
      ->type_name("SIZE")
      ->default_str("")
      ->transform(CLI::AsSizeValue(true).description(""));
}

void describe_results(CLI::App& app, Arguments& arguments) {
  app.option_defaults()->group("Results");
  add_optional(app, "--labels", "FILE", arguments.labels_file,
               "Each row's cluster, as CSV or .npy; - prints them");
  add_optional(app, "--centres,--centers", "FILE", arguments.centres_file,
               "The centres, as CSV or .npy; - prints them");
  add_optional(app, "--plot", "FILE.svg", arguments.plot_file, "A picture of the clusters");
  app.add_flag("--json", arguments.json, "Print JSON in place of the summary");
}

void describe_reading(CLI::App& app, table::Options& reading) {
  app.option_defaults()->group("Reading the table (what is not given is detected)");
  add_optional(app, "--columns", "LIST", reading.columns,
               "Numbers, ranges or names, as in 1-4,7,mass");
  app.add_flag("--drop-missing", reading.drop_missing, "Skip rows that lack a value");
  app.add_flag_function(
      "--header", [&reading](std::int64_t) { reading.header = true; },
      "The first row names the columns");
  app.add_flag_function(
      "--no-header", [&reading](std::int64_t) { reading.header = false; }, "The first row is data");
  app.add_option("--skip", reading.skip, "Lines to ignore at the top")
      ->type_name("N")
      ->default_str("")
      ->transform(whole_number<std::int64_t>(0));
  add_optional(app, "--skip-last", "N", reading.skip_last, "Lines to ignore at the bottom")
      ->transform(whole_number<std::int64_t>(0));
  add_choice(app, "--delimiter", reading.delimiter,
             {{"comma", ','},
              {"semicolon", ';'},
              {"tab", '\t'},
              {"bar", '|'},
              {"space", ' '},
              {",", ','},
              {";", ';'},
              {"|", '|'}},
             "comma, semicolon, tab, bar or space");
  add_choice(app, "--decimal", reading.decimal,
             {{"point", '.'}, {"comma", ','}, {".", '.'}, {",", ','}},
             "point or comma; the other may separate thousands");
}

void check(const CLI::App& app, const Arguments& arguments) {
  // CLI11's own `excludes` would clutter the help.
  const auto exclude = [&](const std::string& one, const std::string& other) {
    if (app.count(one) > 0 && app.count(other) > 0) throw CLI::ExcludesError(one, other);
  };
  for (const char* fitting : {"--init", "--restarts", "--seed", "--max-iter", "--tol"})
    exclude("--predict", fitting);
  exclude("--weights", "--weights-file");
  exclude("--header", "--no-header");
  if (!arguments.k && !arguments.init_file && !arguments.predict_file) {
    throw CLI::RequiredError("-k");
  }
  if (arguments.init_file && arguments.clustering.restarts > 1) {
    throw CLI::ValidationError("--restarts", "every start from a file of centres is the same");
  }
  if ((arguments.file == "-") + (arguments.init_file == "-") + (arguments.predict_file == "-") +
          (arguments.weights_file == "-") >
      1) {
    throw CLI::ValidationError("only one of the inputs can be standard input");
  }
  if (arguments.tolerance && !(*arguments.tolerance >= 0)) {
    throw CLI::ValidationError("--tol", "the tolerance must be a number from 0 up");
  }
}

}  // namespace

std::variant<Arguments, int> parse_arguments(int argc, char** argv, bool silent) {
  Arguments arguments;
  CLI::App app("Clusters the rows of a table by k-means.", "oa-kmeans");
  app.get_formatter()->column_width(28);
  app.option_defaults()->always_capture_default();
  app.add_option("FILE", arguments.file, "A text table or .npy; - is standard input")
      ->type_name("")
      ->required();
  add_optional(app, "-k", "K", arguments.k, "The number of clusters")
      ->transform(whole_number<std::int64_t>(1));
  app.set_version_flag("--version", std::string(oa::version()));
  describe_clustering(app, arguments);
  describe_results(app, arguments);
  describe_reading(app, arguments.reading);
  app.footer(examples);
  try {
    if (argc == 1) throw CLI::CallForHelp();
    app.parse(argc, argv);
    check(app, arguments);
  } catch (const CLI::ParseError& error) {
    std::ostringstream unseen;
    const int status = silent ? app.exit(error, unseen, unseen) : app.exit(error);
    return status == 0 && argc > 1 ? 0 : 2;
  }
  return arguments;
}

}  // namespace kmeans
