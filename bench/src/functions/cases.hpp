// The rows of functions, each at every one of its types and at a small and a large size.
#pragma once

namespace bench {

/// Registers each case that the default device has the type for, as "NAME/TYPE/SIZE".
void register_function_cases();
bool a_function_case_failed();

/// Runs once each case that a line of the standard input names. For each it writes a line of JSON
/// to the standard output, and then the elements of the arrays that the line describes.
void dump_function_results();

}  // namespace bench
