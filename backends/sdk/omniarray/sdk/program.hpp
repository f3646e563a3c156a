// A program that a plugin owns, with the facts about it that every backend needs.
#pragma once

#include <omniarray/abi/program.h>

#include <cstdint>
#include <omniarray/abi/tables.hpp>
#include <span>
#include <string>
#include <vector>

namespace omniarray::sdk {

/// Bit n stands for axis n.
using AxisSet = std::uint64_t;

constexpr AxisSet axis_bit(int axis) { return AxisSet{1} << axis; }

/// A copy of an oa_user_code. It is empty in a program without calls.
struct UserCode {
  struct Type {
    std::string name;
    int bytes;
  };
  struct Call {
    std::string function;
    std::vector<std::int32_t> values;
    std::vector<std::int32_t> pointers;
  };

  UserCode() = default;
  explicit UserCode(const oa_user_code& source);

  std::string text;
  std::vector<Type> types;
  std::vector<Call> calls;
  std::string neutral;
  std::string combine;
};

/// A copy of an oa_program; see program.h for the meaning of its tables.
struct Program {
  explicit Program(const oa_program& source);

  [[nodiscard]] int size() const { return static_cast<int>(instructions.size()); }
  [[nodiscard]] int axis_count() const { return static_cast<int>(extents.size()); }
  [[nodiscard]] int access_count() const { return static_cast<int>(access_slots.size()); }
  const oa_instruction& operator[](int value) const { return instructions[value]; }

  /// The stride that every launch has, or OA_DYNAMIC.
  [[nodiscard]] std::int64_t stride(int access, int axis) const {
    return strides[access * axis_count() + axis];
  }
  /// The stride in one launch.
  [[nodiscard]] std::int64_t stride(const oa_launch& launch, int access, int axis) const {
    return launch.strides[access * axis_count() + axis];
  }
  /// The iterations of a loop in one launch, for each iteration of its parent.
  [[nodiscard]] std::int64_t trips(const oa_launch& launch, int loop) const;
  /// The axes of a loop, without those of its parents.
  [[nodiscard]] AxisSet axes_of(int loop) const;
  /// The type of an operation's operands (for `where`, of its two values).
  [[nodiscard]] int operand_dtype(int value) const;
  /// The values that an instruction uses, a call's too. Some may be OA_NONE.
  [[nodiscard]] std::span<const std::int32_t> operands(int value) const;
  /// The size of an element type, or no less than that of a user's type.
  [[nodiscard]] int bytes_of(int dtype) const;
  [[nodiscard]] bool has_calls() const { return !user.calls.empty(); }
  /// Whether an instruction is a call that may write through a pointer.
  [[nodiscard]] bool has_effects(int value) const;
  /// The operand of a LOAD or a STORE that says how far past its element it goes, or OA_NONE.
  [[nodiscard]] int offset_of(int value) const;
  /// The instructions with this opcode that stand directly in a loop.
  [[nodiscard]] std::vector<int> find(int opcode, int loop) const;

  std::string name;
  oa_program_kind kind;
  int main_loop;
  int scalar_count;
  std::vector<oa_instruction> instructions;
  std::vector<oa_loop> loops;
  std::vector<oa_slot> slots;
  std::vector<std::int32_t> access_slots;
  std::vector<std::int64_t> extents;
  std::vector<std::int64_t> strides;
  UserCode user;

  /// Per instruction: the loop it stands in. LOOP and END stand in the parent.
  std::vector<int> loop_of;
  /// Per instruction: the axes along which its result may change. A REDUCE drops its loop's.
  /// A call with effects has all those of its loop and its parents.
  std::vector<AxisSet> varies;
  /// Per instruction: how many operands name it.
  std::vector<int> use_count;
  /// Per loop: the positions of its LOOP and END. The root has -1 and size().
  std::vector<int> loop_begin;
  std::vector<int> loop_end;
};

}  // namespace omniarray::sdk
