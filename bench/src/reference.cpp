#include "reference.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <atomic>
#include <cmath>
#include <future>
#include <stdexcept>
#include <thread>

namespace bench {

void for_each_part(std::int64_t count,
                   const std::function<void(std::int64_t, std::int64_t)>& body) {
  const std::int64_t parts = std::max(1U, std::thread::hardware_concurrency());
  std::vector<std::future<void>> running;
  for (std::int64_t part = 0; part < parts; ++part) {
    running.push_back(
        std::async(std::launch::async, body, count * part / parts, count * (part + 1) / parts));
  }
  for (auto& part : running) part.get();
}

double sum_of(std::int64_t count, const std::function<double(std::int64_t)>& term) {
  std::atomic<double> total = 0;
  for_each_part(count, [&](std::int64_t begin, std::int64_t end) {
    double partial = 0;
    for (std::int64_t i = begin; i < end; ++i) partial += term(i);
    total += partial;
  });
  return total;
}

void require_close(std::int64_t index, double actual, double expected, Tolerance tolerance) {
  const double allowed = tolerance.absolute + tolerance.relative * std::abs(expected);
  if (std::abs(actual - expected) <= allowed) return;
  throw std::runtime_error(fmt::format("wrong result: element {} is {}, not {} within {:.2g}",
                                       index, actual, expected, allowed));
}

void require_shape(const omniarray::Array& result, const omniarray::Shape& shape) {
  if (result.shape() == shape) return;
  throw std::runtime_error(fmt::format("wrong result: the shape is ({}), not ({})",
                                       fmt::join(result.shape(), ", "), fmt::join(shape, ", ")));
}

void require_elements(const omniarray::Array& result, const omniarray::Shape& shape,
                      Tolerance tolerance, const std::function<double(std::int64_t)>& expected) {
  require_shape(result, shape);
  const auto compare = [&](const auto& actual) {
    for_each_part(result.size(), [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t i = begin; i < end; ++i) {
        require_close(i, static_cast<double>(actual[i]), expected(i), tolerance);
      }
    });
  };
  if (result.dtype() == omniarray::float32) {
    compare(result.to_vector<float>());
  } else if (result.dtype() == omniarray::int64) {
    compare(result.to_vector<std::int64_t>());
  } else {
    compare(result.to_vector<double>());
  }
}

}  // namespace bench
