// Exchanges of arrays, on top of those of bytes.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <omniarray/creation.hpp>
#include <omniarray/mpi.hpp>

namespace omniarray::mpi {
namespace {

using std::int64_t;

struct Description {
  [[nodiscard]] std::string text() const {
    return fmt::format("({}) of {}", fmt::join(shape, ", "), name(dtype));
  }
  bool operator==(const Description&) const = default;

  DType dtype;
  Shape shape;
};

/// Every rank's type and shape.
std::vector<Description> describe_all(Communicator& ranks, const Array& x) {
  std::vector<int64_t> own = x.shape();
  own.insert(own.begin(), {static_cast<int64_t>(x.dtype()), x.ndim()});
  const std::vector<int64_t> all = ranks.allgather(own);
  std::vector<Description> each;
  for (auto at = all.begin(); at != all.end(); at += 2 + at[1]) {
    each.push_back({static_cast<DType>(at[0]), Shape(at + 2, at + 2 + at[1])});
  }
  return each;
}

[[noreturn]] void refuse(std::string_view caller, const std::vector<Description>& each, int rank) {
  const std::string message = fmt::format("{}: the array is {} on rank 0, but {} on rank {}",
                                          caller, each[0].text(), each[rank].text(), rank);
  if (each[rank].dtype != each[0].dtype) throw TypeError(message);
  throw ShapeError(message);
}

std::vector<std::byte> bytes_of(const Array& x) {
  std::vector<std::byte> bytes(x.size() * item_size(x.dtype()));
  x.read(bytes);
  return bytes;
}

}  // namespace

Array allreduce(Communicator& ranks, const Array& x, Combine combine) {
  const std::vector<Description> each = describe_all(ranks, x);
  for (int rank = 1; rank < ranks.size(); ++rank) {
    if (each[rank] != each[0]) refuse("allreduce", each, rank);
  }
  std::vector<std::byte> bytes = bytes_of(x);
  ranks.allreduce_bytes(bytes, x.dtype(), combine);
  return from_bytes(bytes, x.shape(), x.dtype(), x.device());
}

Array broadcast(Communicator& ranks, const Array& x, int root) {
  const std::vector<Description> each = describe_all(ranks, x);
  std::vector<std::byte> bytes = ranks.rank() == root ? bytes_of(x) : std::vector<std::byte>();
  ranks.broadcast_bytes(bytes, root);
  return from_bytes(bytes, each.at(root).shape, each.at(root).dtype, x.device());
}

Array allgather(Communicator& ranks, const Array& x) {
  const std::vector<Description> each = describe_all(ranks, x);
  const auto one_entry = [](Description part) {
    if (!part.shape.empty()) part.shape[0] = 1;
    return part;
  };
  Shape joined = x.ndim() == 0 ? Shape{0} : x.shape();
  joined[0] = 0;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    if (one_entry(each[rank]) != one_entry(each[0])) refuse("allgather", each, rank);
    joined[0] += each[rank].shape.empty() ? 1 : each[rank].shape[0];
  }
  return from_bytes(ranks.allgather_bytes(bytes_of(x)), joined, x.dtype(), x.device());
}

}  // namespace omniarray::mpi
