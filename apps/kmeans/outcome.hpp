// Fitting centres to the input, or assigning it to saved ones.
#pragma once

#include "centres.hpp"
#include "input.hpp"

namespace kmeans {

struct Outcome {
  /// In standardised units, if there is a scaling. A prediction has no iterations.
  oa::cluster::KMeansResult result;
  Scaling scaling;
  Centres centres;  ///< in the table's units
  double tolerance = 0;
};

/// `given` holds the centres of --init or --predict. This may rescale or widen the input.
Outcome cluster(const Arguments& arguments, Input& input, std::optional<Centres> given,
                oa::Communicator& ranks, Terminal& terminal);

}  // namespace kmeans
