#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <omniarray/cluster.hpp>

#include "bindings.hpp"

namespace omniarray::python {
namespace {

using namespace nb::literals;
using namespace cluster;

/// Lets Python's signal handlers run, so that Ctrl-C ends a fit.
bool check_signals(const Progress& /*progress*/) {
  with_gil([] {
    if (PyErr_CheckSignals() != 0) throw PythonError(nb::python_error());
  });
  return true;
}

KMeansResult fit(const Array& points, std::int64_t k, int restarts, int max_iterations,
                 double tolerance, std::uint64_t seed, bool is_random,
                 const std::optional<Array>& start, const std::optional<Array>& weights,
                 Device device) {
  return kmeans(points, k,
                {.restarts = restarts,
                 .max_iterations = max_iterations,
                 .tolerance = tolerance,
                 .seed = seed,
                 .seeding = is_random ? Seeding::random : Seeding::kmeans_plus_plus,
                 .start = start,
                 .weights = weights,
                 .placement = {.device = device},
                 .progress = check_signals});
}

}  // namespace

void bind_cluster(nb::module_& module) {
  nb::class_<Assignment>(module, "Assignment")
      .def_prop_ro("labels", [](const Assignment& self) { return self.labels; })
      .def_ro("inertia", &Assignment::inertia);
  nb::class_<KMeansResult, Assignment>(module, "KMeansResult")
      .def_prop_ro("centres", [](const KMeansResult& self) { return self.centres; })
      .def_ro("iterations", &KMeansResult::iterations)
      .def_ro("distinct", &KMeansResult::distinct);
  module.def("kmeans", fit, "points"_a, "k"_a, "restarts"_a, "max_iterations"_a, "tolerance"_a,
             "seed"_a, "is_random"_a, "start"_a.none(), "weights"_a.none(), "device"_a,
             ReleasesGil());
  module.def(
      "predict",
      [](const Array& points, const Array& centres, const std::optional<Array>& weights,
         Device device) {
        return predict(points, centres, {.weights = weights, .placement = {.device = device}});
      },
      "points"_a, "centres"_a, "weights"_a.none(), "device"_a, ReleasesGil());
}

}  // namespace omniarray::python
