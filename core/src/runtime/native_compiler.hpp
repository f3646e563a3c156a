// Runs the system's compilers, and loads what they make. Failures throw StatusError.
#pragma once

#include <filesystem>
#include <omniarray/language.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace omniarray::detail {

class TemporaryFolder;

/// The program that OMNIARRAY_CXX, _CC or _FC names, or else the first usual one on the PATH.
std::filesystem::path find_compiler(Language language = Language::cpp);

/// Changes when the compiler is replaced or upgraded, and costs no process to find.
std::string compiler_identity(const std::filesystem::path& compiler);

/// Runs a compiler on files in `folder`, and returns what it printed. A failure is
/// OA_COMPILE_FAILED with the compiler's message, in which those files have no folder.
std::string run_compiler(const std::vector<std::string>& command, const TemporaryFolder& folder);

/// Runs a compiler likewise, and returns the bytes of a shared library. `command` names no output.
std::string link_library(std::vector<std::string> command, const TemporaryFolder& folder);

/// The address of `symbol` in a new copy of a shared library, which stays loaded.
void* load_library(std::string_view binary, const std::string& symbol);

/// The address of `symbol` in C++ `source`, compiled through the cache. The code stays loaded.
void* load_native(std::string_view name, const std::string& source,
                  const std::vector<std::string>& flags, const std::string& symbol);

}  // namespace omniarray::detail
