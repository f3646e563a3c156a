// The picture of --plot.
#pragma once

#include "outcome.hpp"

namespace kmeans {

/// An SVG file of under 1 MB, drawn from a sample of the rows: a histogram of one column, a scatter
/// of two, or else one along the two leading principal axes. All ranks call it; the first gets it.
std::string plot(const Arguments& arguments, const Input& input, const Outcome& outcome,
                 oa::Communicator& ranks);

}  // namespace kmeans
