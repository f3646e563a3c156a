// The command line of oa-kmeans.
#pragma once

#include <cstdint>
#include <omniarray/cluster.hpp>
#include <optional>
#include <string>
#include <variant>

#include "table/table.hpp"

namespace kmeans {

namespace oa = omniarray;

struct Arguments {
  std::string file;
  table::Options reading;
  std::optional<std::string> weights_file;

  std::optional<std::int64_t> k;
  oa::cluster::KMeansOptions clustering;
  std::optional<double> tolerance;
  bool standardize = false;
  std::optional<std::string> init_file;
  std::optional<std::string> predict_file;

  std::optional<std::string> labels_file;
  std::optional<std::string> centres_file;
  std::optional<std::string> plot_file;
  bool json = false;
};

/// Gives an exit status instead if there is nothing to run. It then prints why, unless `silent`.
std::variant<Arguments, int> parse_arguments(int argc, char** argv, bool silent);

}  // namespace kmeans
