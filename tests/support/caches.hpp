// Where test programs keep their files.
#pragma once

namespace omniarray::test {

/// Whether this program runs outside its build tree, in a folder that it must not write to.
bool is_installed();

/// Keeps the kernel caches of the library and of the drivers out of the user's home, unless this
/// program is installed.
void keep_caches_in_build_tree();

}  // namespace omniarray::test
