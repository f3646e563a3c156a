#include "kernels/source/effects.hpp"

#include "kernels/source/builtins.hpp"
#include "kernels/source/limits.hpp"

namespace omniarray::detail {
namespace {

void note_write(Effects& effects, const Origins& origins, bool is_certain) {
  add(effects.maybe_written, origins);
  if (is_certain && origins.size() == 1) add(effects.written, origins);
}

class Analysis {
 public:
  explicit Analysis(const Module& module) : module_(module) {}

  /// A function that is met again while it is being read has no known effects.
  const std::optional<Effects>& of(const Function& function, int depth) {
    const auto [entry, is_new] = known_.try_emplace(&function);
    if (!is_new || depth > source_limits::nesting) return entry->second;
    const std::optional<Body> body = try_read_body(module_, function);
    if (!body) return entry->second;
    Effects effects{.escaped = body->escaped};
    for (const Access& access : body->accesses) {
      if (access.writes) note_write(effects, access.origins, true);
    }
    for (const Call& call : body->calls) note_call(effects, call, depth);
    return entry->second = std::move(effects);
  }

 private:
  void note_call(Effects& effects, const Call& call, int depth) {
    const std::string& name = module_.tokens()[call.name].text;
    const Function* callee = module_.find(name);
    const Effects* inner = nullptr;
    if (callee != nullptr && !callee->is_overloadable) {
      if (const auto& known = of(*callee, depth + 1)) inner = &*known;
    }
    if (callee != nullptr && (inner == nullptr || inner->maybe_written.contains(unknown_origin))) {
      effects.maybe_written.insert(unknown_origin);
    }
    for (int i = 0; i < std::ssize(call.arguments); ++i) {
      const Origins& origins = call.arguments[i].origins;
      if (inner != nullptr) {
        if (inner->maybe_written.contains(i))
          note_write(effects, origins, inner->written.contains(i));
        if (inner->escaped.contains(i)) add(effects.escaped, origins);
      } else if (callee != nullptr || writes_through(name, i)) {
        const bool is_store = name.starts_with("vstore") || is_atomic(name) || is_group_copy(name);
        note_write(effects, origins, callee == nullptr && is_store);
      }
    }
  }

  const Module& module_;
  std::map<const Function*, std::optional<Effects>> known_;
};

}  // namespace

std::optional<Effects> effects_of(const Module& module, const Function& function) {
  return Analysis(module).of(function, 0);
}

}  // namespace omniarray::detail
