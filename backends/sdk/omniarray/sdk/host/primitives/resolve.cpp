// Built once for each instruction set, which OA_ISA names. All that this folder defines has
// internal linkage and calls no inline library function, or the linker could give one build's code
// to another.
#include <omniarray/sdk/host/isa.hpp>

#include "combining.hpp"
#include "maps.hpp"
#include "movement.hpp"
#include "stores.hpp"

namespace omniarray::sdk::host {
namespace {

oa_primitives resolve(const Signature& signature) {
  oa_primitives primitives{};
  abi::with_dtype(signature.dtype, [&](auto dtype) {
    add_movement<Word<sizeof(abi::Element<decltype(dtype)::value>)>>(primitives);
    add_combining<decltype(dtype)::value>(primitives, signature);
    add_stores<Word<sizeof(abi::Element<decltype(dtype)::value>)>>(primitives, signature);
  });
  if (signature.opcode == OA_OP_CAST) {
    primitives.map = cast_map(signature.operand_dtype, signature.dtype);
  } else if (signature.opcode == OA_OP_SCAN || signature.opcode == OA_OP_REDUCE ||
             signature.opcode == OA_OP_KEYED) {
    primitives.map = cast_map(signature.total_dtype, signature.dtype);
  } else if (signature.opcode < OA_OPERATION_COUNT) {
    primitives.map = operation_map(signature.opcode, signature.operand_dtype);
  }
  return primitives;
}

}  // namespace

#define OA_QUOTE(name) #name
#define OA_ISA_NAME(name) OA_QUOTE(name)

Library OA_FOR_ISA(library_)();

extern const Isa OA_FOR_ISA(isa_){OA_ISA_NAME(OA_ISA), OA_ISA_FLAGS, has_fma, resolve,
                                  OA_FOR_ISA(library_)};

}  // namespace omniarray::sdk::host
