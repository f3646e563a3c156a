#include "kernels/bounds_report.hpp"

namespace omniarray::detail {
namespace {

std::int64_t bytes_of(const BoundArgument& argument) {
  return static_cast<std::int64_t>(argument.region ? argument.region->bytes()
                                                   : argument.local_bytes);
}

}  // namespace

BoundsReport::BoundsReport(const Invocation& call, std::vector<int> numbers, ReportFormat format)
    : numbers_(std::move(numbers)), format_(std::move(format)) {
  std::vector<std::int64_t> words(report_sizes);
  for (const int number : numbers_) {
    words.push_back(number == OA_NONE ? 0 : bytes_of(call.arguments[number]));
  }
  words.resize(format_.words);
  const std::size_t bytes = std::span(words).size_bytes();
  words_ = call.device.pool().acquire(bytes);
  call.device.upload(buffer(), 0, words.data(), bytes);
}

ReportFormat::Array BoundsReport::culprit(const Invocation& call, std::int64_t word) const {
  if (word >= first_reported_array) return format_.arrays.at(word - first_reported_array);
  const int number = numbers_.at(word - 1);
  const BoundArgument& argument = call.arguments.at(number);
  const Parameter& parameter = call.signature->parameters[number];
  const std::size_t fallback = argument.region ? argument.region->item_size : 1;
  return {parameter.name, static_cast<std::size_t>(bytes_of(argument)),
          parameter.type.bytes != 0 ? parameter.type.bytes : fallback};
}

void BoundsReport::verify(const Invocation& call) const {
  std::array<std::int64_t, report_sizes> words{};
  call.device.download(words.data(), buffer(), 0, sizeof words);
  if (words[report_parameter] == 0) return;
  const auto [name, bytes, item_bytes] = culprit(call, words[report_parameter]);
  const auto item = static_cast<std::int64_t>(item_bytes);
  const std::size_t count = bytes / item_bytes;
  const std::int64_t offset = words[report_offset];
  const std::int64_t index = offset < 0 ? (offset + 1) / item - 1 : offset / item;
  fail<IndexError>(call.signature->name,
                   "index {} is out of range for '{}', which has {} element{}", index, name, count,
                   count == 1 ? "" : "s");
}

}  // namespace omniarray::detail
