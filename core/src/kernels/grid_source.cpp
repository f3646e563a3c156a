#include "kernels/grid_source.hpp"

#include "kernels/source/preprocessor.hpp"
#include "kernels/submit.hpp"
#include "runtime/text.hpp"

namespace omniarray::detail {
namespace {

oa_parameter to_abi(const Parameter& parameter) {
  const oa_parameter_kind kind = parameter.passing == Parameter::Passing::value ? OA_PARAMETER_VALUE
                                 : parameter.passing == Parameter::Passing::local
                                     ? OA_PARAMETER_LOCAL
                                     : OA_PARAMETER_BUFFER;
  return {kind, static_cast<std::uint32_t>(kind == OA_PARAMETER_VALUE ? parameter.type.bytes : 0),
          static_cast<std::uint32_t>(parameter.type.alignment)};
}

std::vector<std::string> native_options(const BuildOptions& options) {
  std::vector<std::string> words;
  words.reserve(options.definitions.size() + options.include_folders.size());
  for (const std::string& definition : options.definitions) words.push_back("-D" + definition);
  for (const std::string& folder : options.include_folders) words.push_back("-I" + folder);
  return words;
}

}  // namespace

GridSource::GridSource(std::string text, const SourceOptions& options)
    : texts_{{"", std::move(text)}}, file_name_(options.file_name), options_(options.options) {
  const std::shared_ptr<const Module> main = module("", true);
  for (const Function& function : main->functions()) {
    if (function.is_kernel && main->find(function.name) == &function)
      names_.push_back(function.name);
  }
  if (names_.empty()) fail<CompileError>(file_name_, "it defines no __kernel function");
  for (const auto& [given, variant] : options.variants) {
    const std::string backend = lower_case(given);
    const auto is_replaced = [&](const std::string& name) { return has_variant(backend, name); };
    if (backend.find(':') != std::string::npos || !texts_.emplace(backend, variant).second) {
      fail<ValueError>(file_name_, "a variant is for one backend, such as 'cuda', not for '{}'",
                       given);
    }
    if (std::ranges::none_of(names_, is_replaced)) {
      fail<ValueError>(file_name_,
                       "the variant for '{}' has no kernel of the same name, such as '{}'", given,
                       names_.front());
    }
  }
}

void GridSource::check_signature(const std::string& kernel) {
  const std::shared_ptr<const Module> main = module("", true);
  static_cast<void>(main->signature(*main->find(kernel)));
}

std::shared_ptr<const Module> GridSource::module(const std::string& backend, bool has_float64) {
  return modules_.get(backend + (has_float64 ? "+" : "-"), [&] {
    const std::string name =
        backend.empty() ? file_name_ : fmt::format("{} for {}", file_name_, backend);
    return std::make_shared<const Module>(
        Preprocessor(options_, has_float64).run(texts_.at(backend), name));
  });
}

bool GridSource::has_variant(const std::string& backend, const std::string& kernel) const {
  const auto found = texts_.find(backend);
  if (found == texts_.end()) return false;
  const Tokens tokens = tokenize(found->second, file_name_);
  return std::ranges::adjacent_find(tokens, [&](const Token& word, const Token& next) {
           return word.is(kernel) && next.is("(");
         }) != tokens.end();
}

std::shared_ptr<const GridBuild> GridSource::build(const std::string& kernel, DeviceState& device,
                                                   bool is_checked) {
  return builds_.get(device.info().id + (is_checked ? '+' : '-') + kernel, [&] {
    return std::make_shared<const GridBuild>(compile(kernel, device, is_checked));
  });
}

GridBuild GridSource::compile(const std::string& kernel, DeviceState& device, bool is_checked) {
  const std::string& backend = device.info().backend;
  const bool has_float64 = Device(device).supports(float64);
  const bool is_replaced = has_variant(backend, kernel);
  const bool is_foreign = is_replaced && device.takes(OA_DIALECT_NATIVE);
  const std::shared_ptr<const Module> read =
      module(is_replaced && !is_foreign ? backend : "", has_float64);
  const Function* function = read->find(kernel);
  if (function == nullptr || !function->is_kernel) {
    fail<CompileError>(kernel, "the source does not define this kernel for {}", device.info().id);
  }
  GridBuild build{*function, std::make_shared<const Signature>(read->signature(*function))};
  std::vector<oa_parameter> parameters;
  std::ranges::transform(build.signature->parameters, std::back_inserter(parameters), to_abi);
  const bool has_report =
      is_checked && std::ranges::count(parameters, OA_PARAMETER_VALUE, &oa_parameter::kind) !=
                        std::ssize(parameters);
  if (has_report) parameters.push_back({OA_PARAMETER_BUFFER, 0, sizeof(std::int64_t)});

  // Only OpenCL C can be checked, so with checks it stands in for a variant in another language.
  const Target target = target_for(kernel, device, {kernel}, is_checked);
  const oa_dialect dialect = is_foreign && !is_checked ? OA_DIALECT_NATIVE : target.dialect;
  const Translation translation =
      dialect == OA_DIALECT_NATIVE
          ? Translation{texts_.at(backend),
                        OA_SOURCE_USES_BARRIERS | OA_SOURCE_USES_GROUPS |
                            (options_.relaxed_math ? unsigned{OA_SOURCE_RELAXED_MATH} : 0)}
          : translate(*read, options_, target);
  if (has_report) build.report = translation.report;
  const std::vector<std::string> words =
      dialect == OA_DIALECT_NATIVE ? native_options(options_) : std::vector<std::string>();
  std::vector<const char*> options(words.size() + 1);
  std::ranges::transform(words, options.begin(), &std::string::c_str);
  try {
    build.kernel =
        SourceKernel::get(device, {.struct_size = sizeof(oa_source),
                                   .dialect = dialect,
                                   .flags = translation.flags,
                                   .parameter_count = static_cast<std::uint32_t>(parameters.size()),
                                   .name = kernel.c_str(),
                                   .text = translation.text.c_str(),
                                   .parameters = parameters.data(),
                                   .options = options.data()});
  } catch (...) {
    rethrow_for(kernel);
  }
  return build;
}

}  // namespace omniarray::detail
