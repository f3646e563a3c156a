// What oa-kmeans prints.
#pragma once

#include <omniarray/cluster.hpp>
#include <string>
#include <vector>

#include "table/table.hpp"

namespace report {

struct Run {
  const table::Table& input;
  const omniarray::cluster::KMeansOptions& options;
  const omniarray::cluster::KMeansResult& result;
};

/// The ways in which the result falls short of what was asked for.
std::vector<std::string> warnings(const omniarray::cluster::KMeansResult& result);

/// For people.
std::string summary(const Run& run);

std::string json(const Run& run);

}  // namespace report
