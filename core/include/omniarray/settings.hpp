// Process-wide settings. Each setter wins over the environment variable that it names.
#pragma once

#include <cstdint>
#include <filesystem>
#include <omniarray/export.hpp>
#include <string_view>
#include <vector>

namespace omniarray {

/// OMNIARRAY_PLUGIN_PATH: folders to search for plugins, before the one beside the library.
OA_API void set_plugin_path(const std::vector<std::filesystem::path>& folders);

/// OMNIARRAY_CACHE_DIR: where compiled kernels are kept.
OA_API void set_cache_dir(const std::filesystem::path& folder);

/// OMNIARRAY_PROFILE: "1" for a table at exit, "FILE.json" for a Perfetto trace, "0" for neither.
OA_API void set_profile(std::string_view destination);

/// When `openmp` and `tbb` compile a program. The interpreter gives the same bits.
enum class Jit : std::uint8_t {
  automatic,  ///< "auto": once it is hot or large, if a compiler works
  always,     ///< "always": before its first run; a compiler that is missing or fails is an error
  never,      ///< "never"
};

/// OMNIARRAY_JIT.
OA_API void set_jit(Jit mode);

/// OMNIARRAY_CXX: the C++ compiler for host kernels. By default: c++, g++ or clang++ on the PATH.
OA_API void set_compiler(const std::filesystem::path& program);

/// OMNIARRAY_CC and OMNIARRAY_FC: the compilers for native functions in C and in Fortran. By
/// default: cc, gcc or clang, and gfortran.
OA_API void set_c_compiler(const std::filesystem::path& program);
OA_API void set_fortran_compiler(const std::filesystem::path& program);

/// OMNIARRAY_CHECK: whether custom kernels check the bounds of their arguments.
OA_API void set_check(bool is_on);

/// The library's version, such as "0.1.0".
OA_API std::string_view version();

}  // namespace omniarray
