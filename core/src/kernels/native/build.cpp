#include "kernels/native/build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <set>

#include "embedded/oa_fortran.h.hpp"
#include "embedded/oa_glue.h.hpp"
#include "embedded/oa_hooks.h.hpp"
#include "embedded/oa_module.f90.hpp"
#include "embedded/oa_reflect_c.h.hpp"
#include "embedded/oa_reflect_cpp.h.hpp"
#include "embedded/types.h.hpp"
#include "kernels/native/dependencies.hpp"
#include "kernels/native/entry.hpp"
#include "kernels/source/options.hpp"
#include "runtime/disk_cache.hpp"
#include "runtime/files.hpp"
#include "runtime/native_compiler.hpp"
#include "runtime/settings.hpp"
#include "runtime/status.hpp"
#include "runtime/text.hpp"

namespace omniarray::detail {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// Raise this when the same source and options should give another library.
constexpr std::string_view recipe_version = OA_VERSION "/2";

constexpr std::string_view types_header = "omniarray/abi/types.h";
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> support_files{{
    {types_header, embedded::types_h},
    {"oa_fortran.h", embedded::oa_fortran_h},
    {"oa_glue.h", embedded::oa_glue_h},
    {"oa_hooks.h", embedded::oa_hooks_h},
    {"oa_module.f90", embedded::oa_module_f90},
    {"oa_reflect_c.h", embedded::oa_reflect_c_h},
    {"oa_reflect_cpp.h", embedded::oa_reflect_cpp_h},
}};

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// What -march=native depends on.
const std::string& processor_identity() {
  static const std::string identity = [] {
    std::string lines;
    std::ifstream file("/proc/cpuinfo");
    for (std::string line; std::getline(file, line) && !line.empty();) {
      for (const char* field : {"vendor", "cpu family", "model", "flags", "Features", "CPU "}) {
        if (line.starts_with(field)) lines += line;
      }
    }
    return lines;
  }();
  return identity;
}

/// The user's options, with what they imply. They come last, so they win over ours.
Words user_options(const NativeSource& source) {
  const fs::path beside = fs::path(source.file_name).parent_path();
  Words options{source.language == Language::fortran ? "-I" : "-iquote",
                beside.empty() ? "." : beside};
  options = options + split_options(source.options);
  for (const std::string& folder : option_values(options, "-L")) {
    options = options + Words{"-Xlinker", "-rpath", "-Xlinker", fs::absolute(folder / fs::path())};
  }
  return options;
}

std::string extension_for(const NativeSource& source) {
  if (source.language != Language::fortran) return source.language == Language::c ? ".c" : ".cpp";
  const std::string given = lower_case(fs::path(source.file_name).extension());
  return is_among(given, ".f .for .ftn .f77") ? ".f" : ".f90";
}

/// Fortran is not preprocessed unasked: a /* or a backslash in a comment would swallow code.
bool wants_preprocessor(const NativeSource& source, const Words& options) {
  return contains('\n' + source.text, "\n#") || !option_values(options, "-D").empty() ||
         std::ranges::count(options, "-cpp") != 0;
}

/// The symbols that a linker's message calls undefined.
std::set<std::string> undefined_symbols(const std::string& message) {
  std::set<std::string> symbols;
  for (const std::string& line : split(message, '\n')) {
    for (const std::string_view lead : {"undefined reference to ", "undefined symbol: "}) {
      const std::size_t at = line.find(lead);
      if (at == std::string::npos) continue;
      std::string symbol = line.substr(at + lead.size());
      std::erase_if(symbol, [](char c) { return c == '`' || c == '\''; });
      symbols.insert(symbol);
    }
  }
  return symbols;
}

class Build {
 public:
  Build(const NativeSource& source, fs::path compiler, const Words& options, bool is_checked)
      : source_(source),
        compiler_(std::move(compiler)),
        options_(options),
        is_checked_(is_checked),
        is_fortran_(source.language == Language::fortran),
        file_name_("oa_source" + extension_for(source)),
        file_(folder_.write(file_name_, source.text)) {
    fs::create_directories((folder_.path() / types_header).parent_path());
    for (const auto& [name, text] : support_files) std::ignore = folder_.write(name, text);
  }

  /// The list of dependencies, a null, and the library.
  std::string run() {
    try {
      try {
        const Entry entry = is_fortran_ ? read_fortran() : read_c();
        // The list is made first, so that a header that changes during the build makes it stale.
        const std::string list =
            list_dependencies(read_file(rules_).value_or(""), options_, folder_.path());
        return list + '\0' + link(entry);
      } catch (const Error&) {
        // The source's own mistakes are reported first, and without the glue.
        run_compiler(command({"-fsyntax-only", file_}) + Words{"-Wno-unused-function"}, folder_);
        throw;
      }
    } catch (const StatusError& failure) {
      if (failure.status != OA_COMPILE_FAILED) throw;
      explain(replaced(failure.cause, file_name_, source_.file_name));
    }
  }

 private:
  [[nodiscard]] Words command(const Words& job) const {
    Words words{compiler_, "-march=native",     "-fopenmp", "-fwrapv",
                "-fPIC",   "-ffp-contract=off", "-I",       folder_.path()};
    // Without vectors, the access that is reported is one that the source makes.
    words = words + (is_checked_ ? Words{"-O1", "-U_FORTIFY_SOURCE"} : Words{"-O3"});
    if (is_fortran_) {
      // The C glue is in the same command, and would warn of each option that is for Fortran.
      words = words + Words{"-ffree-line-length-none", "-w", "-J", folder_.path()};
      if (wants_preprocessor(source_, options_)) words.emplace_back("-cpp");
      return words + job + options_ + Words{"-fno-f2c"};
    }
    words =
        words + Words{"-fno-math-errno", "-fvisibility=hidden", "-ftabstop=1",
                      fmt::format("-fmacro-prefix-map={}={}", file_.string(), source_.file_name)};
    words.emplace_back(source_.language == Language::cpp ? "-std=gnu++20"
                                                         : "-Werror=implicit-function-declaration");
    // Including it unasked would come before a source's own _GNU_SOURCE or int64_t.
    if (contains(source_.text, "oa_array_descriptor") && !contains(source_.text, types_header)) {
      words = words + Words{"-include", folder_.path() / types_header};
    }
    return words + job + options_;
  }

  Entry read_c() {
    const fs::path expanded = folder_.path() / "expanded";
    run_compiler(command({"-E", file_, "-o", expanded, "-MD", "-MF", rules_}), folder_);
    const std::string text = read_file(expanded).value_or("");
    is_clang_ = contains(text, "<built-in>\" 3");
    uses_openmp_ =
        contains(text, "pragma omp") || contains(text, "omp_") || contains(text, "omp::");
    return find_c_entry(tokenize(text, file_), file_, source_.function, source_.language);
  }

  Entry read_fortran() {
    if (contains(lower_case(source_.text), "omniarray")) {
      module_ = {folder_.path() / "oa_module.f90"};
      run_compiler({compiler_, "-fsyntax-only", "-J", folder_.path(), module_[0]}, folder_);
    }
    // gfortran only lists dependencies if it preprocesses, so this pass hides what that would harm.
    const fs::path file =
        wants_preprocessor(source_, options_)
            ? file_
            : folder_.write("oa_plain" + extension_for(source_),
                            replaced(replaced(source_.text, "/*", "//"), "\\", "/"));
    const Words job{"-cpp", "-fsyntax-only", "-fdump-fortran-original", file, "-MD", "-MF", rules_};
    const std::string dump = run_compiler(command(job), folder_);
    refuse_hidden_modules();
    return find_fortran_entry(dump, source_.function);
  }

  /// gfortran prefers a module file in the working folder to the one that it has just made.
  void refuse_hidden_modules() const {
    const std::string rules = read_file(rules_).value_or("");
    for (const fs::path& made : fs::directory_iterator(folder_.path())) {
      if (made.extension() != ".mod" || !contains(rules, ' ' + made.filename().string())) continue;
      refuse(
          source_.function,
          fmt::format("the file {} in the working folder hides the source's own module; remove it",
                      made.filename().string()));
    }
  }

  [[nodiscard]] Words check_options() const {
    Words words{"-fsanitize=kernel-address", "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset"};
    for (const std::string option :
         {"asan-instrumentation-with-call-threshold=0", "asan-stack=0", "asan-globals=0"}) {
      words = words + (is_clang_ ? Words{"-mllvm", "-" + option} : Words{"--param", option});
    }
    return words;
  }

  std::string link(const Entry& entry) {
    const std::string extension = source_.language == Language::cpp ? ".cpp" : ".c";
    std::ignore = folder_.write("oa_entry.h", glue_for(entry, source_.language));
    // In one unit with C or C++, the glue sees its types and its static functions.
    const std::string own = is_fortran_ ? "" : fmt::format("#include \"{}\"\n", file_name_);
    Words job = is_fortran_ ? module_ + Words{file_} : Words{};
    job.push_back(folder_.write("oa_entry" + extension, own + "#include \"oa_entry.h\"\n"));
    if (is_checked_) {
      job = job + check_options();
      job.push_back(folder_.write("oa_hooks" + extension, "#include <oa_hooks.h>\n"));
    }
    // Clang's OpenMP library is a package of its own, which may be missing.
    if (is_clang_ && !uses_openmp_) job.emplace_back("-fno-openmp");
    job.emplace_back("-Wl,-z,defs,-Bsymbolic");
    return link_library(command(job) + Words{"-lm"}, folder_);
  }

  [[noreturn]] void explain(const std::string& message) const {
    for (const std::string& line : split(message, '\n')) {
      const std::size_t at = line.find("error: ");
      if (at == std::string::npos || !line.starts_with("oa_")) continue;
      refuse(source_.function, "it cannot be called: " + line.substr(at + 7));
    }
    const std::set<std::string> undefined = undefined_symbols(message);
    if (undefined.empty()) throw CompileError(message);
    const bool is_in_module = contains(*undefined.begin(), "_MOD_");
    refuse(source_.function,
           fmt::format("undefined symbol '{}'; {}, or name its library in the options with -l",
                       fmt::join(undefined, "', '"),
                       is_in_module ? "make it public in its module" : "define it"));
  }

  const NativeSource& source_;
  fs::path compiler_;
  const Words& options_;
  bool is_checked_;
  bool is_fortran_;
  bool is_clang_ = false;
  bool uses_openmp_ = true;
  TemporaryFolder folder_;
  std::string file_name_;
  fs::path file_;
  fs::path rules_ = folder_.path() / "rules";
  Words module_;  ///< the source of the Fortran module, if it is used
};

}  // namespace

std::string build_native(const NativeSource& source, bool is_checked) {
  const fs::path compiler = find_compiler(source.language);
  const Words options = user_options(source);
  Words key = options + Words{std::string(recipe_version),
                              compiler_identity(compiler),
                              processor_identity(),
                              extension_for(source),
                              is_checked ? "checked" : "",
                              source.function,
                              source.file_name,
                              source.text};
  for (const auto& [name, text] : support_files) key.emplace_back(text);
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) {
    key.push_back(environment(name));
  }
  const std::string built = cached_build(
      source.function, fmt::to_string(fmt::join(key, std::string_view("\0", 1))),
      [&] { return Build(source, compiler, options, is_checked).run(); },
      [](std::string_view stored) { return are_unchanged(stored.substr(0, stored.find('\0'))); });
  return built.substr(built.find('\0') + 1);
}

}  // namespace omniarray::detail
