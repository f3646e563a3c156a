// Files of centres. They are in the table's own units, and record the scale of a standardised fit.
#pragma once

#include <omniarray/output_file.hpp>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "terminal.hpp"

namespace kmeans {

struct Centres {
  std::size_t width = 0;
  std::vector<double> values;      ///< row-major
  std::vector<std::string> names;  ///< empty if the columns have none
  std::vector<double> scale;       ///< empty unless the columns were standardised

  [[nodiscard]] std::int64_t count() const { return std::ssize(values) / width; }
};

/// `reading` describes the data, and serves here too if the file is ambiguous by itself.
Centres read_centres(const std::string& file, const table::Options& reading, oa::Device holder,
                     Terminal& terminal);

/// The same centres with the data's columns: by name if they have them all, and else by position.
Centres paired_with(const Centres& centres, const std::vector<table::Column>& columns,
                    Terminal& terminal);

std::string centres_as_text(const Centres& centres, const std::vector<table::Column>& columns,
                            char delimiter);

/// The scale follows as a second array, which `numpy.load` passes over unless it is called again.
void append_centres_npy(oa::OutputFile& file, const Centres& centres, oa::DType dtype);

}  // namespace kmeans
