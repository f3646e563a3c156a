// What oa-kmeans prints.
#pragma once

#include <string>
#include <vector>

#include "outcome.hpp"

namespace kmeans::report {

struct Run {
  const Arguments& arguments;
  const table::Outline& input;
  const Outcome& outcome;
  oa::Device device;
  int ranks = 1;
};

/// What was left out of the input, or looks odd in it.
std::vector<std::string> notes(const table::Outline& input);

/// The ways in which a fit falls short of what was asked for.
std::vector<std::string> warnings(const oa::cluster::KMeansResult& result);

/// For people.
std::string summary(const Run& run);

std::string json(const Run& run);

}  // namespace kmeans::report
