// The statements of random programs that change an array. Making one changes the model.
#pragma once

#include "conformance/programs/terms.hpp"

namespace omniarray::test {

Code assigned(const Term& target, const Term& source);

/// To a variable, or to a view of one.
Code some_write(TermSource& draw, const Recipe& recipe);

}  // namespace omniarray::test
