// A program under construction. Instructions may be added in any order that defines operands first.
#pragma once

#include <algorithm>
#include <array>
#include <map>

#include "fusion/address.hpp"
#include "fusion/plan.hpp"

namespace omniarray::detail {

/// The position of `item` in `list`, to which it is appended if need be.
template <class T>
int intern(std::vector<T>& list, const T& item) {
  const auto position = static_cast<int>(std::ranges::find(list, item) - list.begin());
  if (position == std::ssize(list)) list.push_back(item);
  return position;
}

struct Draft {
  struct Loop {
    int parent;
    int first_axis;
    int axis_count;
    int depth;
    std::int64_t iterations;  ///< in the whole launch; saturated
  };
  struct Access {
    int slot;
    Address address;

    bool operator==(const Access&) const = default;
  };
  struct Step {
    oa_instruction instruction;
    int loop;  ///< where it stands
    /// Whether it must run though nothing uses it.
    bool is_effect = false;
  };

  /// Adds a loop over the axes of `shape` that are listed, in that order, and sets their entries of
  /// `position`. Axes of extent 1 get no axis in the program.
  int add_loop(int parent, const Dims& shape, const Dims& listed, Position& position);
  /// Sets `position` as add_loop would, if `loop` has just those extents.
  bool enter_loop(int loop, const Dims& shape, const Dims& listed, Position& position) const;
  /// The innermost loop along which an address changes.
  [[nodiscard]] int loop_of(const Address& address) const;
  /// How many positions an address takes.
  [[nodiscard]] std::int64_t count(const Address& address) const;

  int add_slot(Binding binding, DType dtype);
  int add_access(int slot, const Address& address);

  /// Adds an instruction, unless it is there already, and returns its value. It stands in `loop`,
  /// or further in if its operands need that.
  int add(int opcode, DType dtype, std::array<int, 3> operands, int loop = 0, int index = OA_NONE,
          int combiner = 0);

  /// Adds a call that stands in `loop`.
  int add_call(UserCode::Call call, DType dtype, int loop);
  /// The values that a step uses. Some may be OA_NONE.
  [[nodiscard]] std::span<const std::int32_t> operands_of(const Step& step) const;

  oa_program_kind kind = OA_PROGRAM_MAP;
  int main_loop = OA_NONE;
  std::vector<Step> steps;
  std::vector<Loop> loops;
  Dims extents;
  std::vector<Access> accesses;
  std::vector<oa_slot> slots;
  std::vector<Binding> bindings;
  UserCode user;

 private:
  std::map<std::array<int, 8>, int> known_;
};

/// Orders the instructions, simplifies the axes, and splits the result into what is fixed and what
/// `plan` supplies at launch.
Program finish(Draft draft, Plan& plan);

}  // namespace omniarray::detail
