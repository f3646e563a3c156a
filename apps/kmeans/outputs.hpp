// The files that oa-kmeans writes.
#pragma once

#include "outcome.hpp"

namespace kmeans {

/// Throws if a file could not be written, or is one of the inputs or of the other outputs.
void check_outputs(const Arguments& arguments);

/// Whether labels or centres go to standard output.
bool prints_table(const Arguments& arguments);

/// All ranks call this, and the first writes. No file is replaced until all are complete, and a
/// signal to stop takes effect only once the unfinished ones are gone.
void write_outputs(const Arguments& arguments, const Input& input, const Outcome& outcome,
                   oa::Communicator& ranks);

/// To standard output. Throws if that fails.
void print(std::string_view text);

}  // namespace kmeans
