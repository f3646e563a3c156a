// The instruction sets that the primitives are built for.
#pragma once

#include <omniarray/abi/program.h>
#include <omniarray/sdk/host/task.h>

#include <omniarray/sdk/host/library.hpp>

namespace omniarray::sdk::host {

/// What selects an instruction's primitives.
struct Signature {
  int opcode;
  int combiner;
  int dtype;
  int operand_dtype;
  int total_dtype;     ///< in which a REDUCE, a SCAN or a KEYED accumulates
  bool is_compaction;  ///< see Step
};

struct Isa {
  const char* name;
  const char* flags;  ///< the compiler's, separated by spaces
  bool has_fma;
  oa_primitives (*resolve)(const Signature& signature);
  Library (*library)();
};

/// The best that this processor has, or a lesser one if OMNIARRAY_ISA names it.
const Isa& current_isa();

}  // namespace omniarray::sdk::host
