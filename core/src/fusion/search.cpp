#include "fusion/search.hpp"

namespace omniarray::detail {

int add_search(Draft& draft, int slot, const Layout& table, int wanted, bool goes_after_equals) {
  const auto stored = static_cast<DType>(draft.slots[slot].dtype);
  const auto compared = static_cast<DType>(draft.steps[wanted].instruction.dtype);
  const auto add = [&](int opcode, DType dtype, int a, int b = OA_NONE, int c = OA_NONE) {
    return draft.add(opcode, dtype, {a, b, c});
  };
  // The launch supplies an access's offset, so tables of about one length share a kernel.
  const auto number = [&](std::int64_t value) {
    return draft.add(OA_OP_INDEX, int64, {OA_NONE, OA_NONE, OA_NONE}, 0,
                     draft.add_access(OA_NONE, {.offset = value}));
  };
  const auto comes_before = [&](int position) {
    const std::int64_t stride = table.strides[0];
    const int offset =
        stride == 1 ? position : add(OA_OP_MULTIPLY, int64, position, number(stride));
    int entry = draft.add(OA_OP_LOAD, stored, {offset, OA_NONE, OA_NONE}, 0,
                          draft.add_access(slot, {.offset = table.offset}));
    if (stored != compared) entry = add(OA_OP_CAST, compared, entry);
    const int is_less =
        add(goes_after_equals ? OA_OP_LESS_EQUAL : OA_OP_LESS, bool_, entry, wanted);
    if (!is_floating(compared)) return is_less;
    int precedes_nan = add(OA_OP_NOT_EQUAL, bool_, wanted, wanted);
    if (!goes_after_equals) {
      precedes_nan =
          add(OA_OP_BITWISE_AND, bool_, precedes_nan, add(OA_OP_EQUAL, bool_, entry, entry));
    }
    return add(OA_OP_BITWISE_OR, bool_, is_less, precedes_nan);
  };

  // Every search takes the same steps, so there are no branches.
  int first = number(0);
  for (std::int64_t length = table.shape[0]; length > 1; length -= length / 2) {
    const int middle = add(OA_OP_ADD, int64, first, number(length / 2));
    first = add(OA_OP_WHERE, int64, comes_before(middle), middle, first);
  }
  return add(OA_OP_ADD, int64, first, add(OA_OP_CAST, int64, comes_before(first)));
}

}  // namespace omniarray::detail
