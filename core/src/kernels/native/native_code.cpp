#include "kernels/native/native_code.hpp"

#include <fmt/core.h>

#include <boost/container/small_vector.hpp>
#include <map>
#include <omniarray/abi/float_mode.hpp>
#include <thread>

#include "kernels/native/build.hpp"
#include "kernels/native/reflection.hpp"
#include "kernels/native/watch.hpp"
#include "runtime/disk_cache.hpp"
#include "runtime/lifetime.hpp"
#include "runtime/mutex.hpp"
#include "runtime/native_compiler.hpp"
#include "runtime/status.hpp"

namespace omniarray::detail {
namespace {

/// A compiled function. Unloading one could pull OpenMP from under its threads, so each stays, and
/// is shared by all who ask for the same code.
class Library {
 public:
  static Library& of(const std::string& binary) {
    using Libraries = std::map<std::string, Library>;
    const std::string key = digest(binary);
    {
      const std::scoped_lock lock(mutex(Lock::kernels));
      const auto found = immortal<Libraries>().find(key);
      if (found != immortal<Libraries>().end()) return found->second;
    }
    Library library(binary);
    const std::scoped_lock lock(mutex(Lock::kernels));
    return immortal<Libraries>().emplace(key, std::move(library)).first->second;
  }

  [[nodiscard]] const oa_glue& glue() const { return *first_; }

  /// A loaded copy that no other call is using. Its hooks find their Watch in a global variable,
  /// since OpenMP's threads do not know whose call they are in.
  const oa_glue& borrow() {
    std::unique_lock lock(mutex(Lock::kernels));
    if (idle_.empty()) {
      lock.unlock();
      return *load();
    }
    const oa_glue& glue = *idle_.back();
    idle_.pop_back();
    return glue;
  }

  void give_back(const oa_glue& glue) {
    const std::scoped_lock lock(mutex(Lock::kernels));
    idle_.push_back(&glue);
  }

 private:
  explicit Library(std::string binary)
      : binary_(std::move(binary)), first_(load()), idle_{first_} {}

  [[nodiscard]] const oa_glue* load() const {
    return static_cast<const oa_glue*>(load_library(binary_, "oa_exported"));
  }

  std::string binary_;
  const oa_glue* first_;
  std::vector<const oa_glue*> idle_;
};

struct Returned {
  std::uint64_t bytes = 0;
  std::optional<std::string> thrown;
};

Returned invoke(const oa_glue& glue, std::span<const NativeArgument> arguments) {
  boost::container::small_vector<void*, 16> values;
  for (const NativeArgument& argument : arguments) {
    const bool is_value = glue.oa_types[values.size() + 1].oa_passing == OA_GLUE_BY_VALUE;
    values.push_back(is_value ? argument.address : const_cast<void**>(&argument.address));
  }
  Returned returned;
  const abi::DefaultFloatMode mode;
  glue.oa_call(
      values.data(), &returned.bytes,
      [](void* context, const char* message) {
        static_cast<Returned*>(context)->thrown = message != nullptr ? message : "";
      },
      &returned);
  return returned;
}

/// The function gets a thread of its own, which can be left behind if it must be abandoned.
Returned invoke_checked(Library& library, const Signature& signature,
                        std::span<const NativeArgument> arguments) {
  const auto watch = std::make_shared<Watch>(signature, arguments);
  const oa_glue& glue = library.borrow();
  *glue.oa_watch = {[](void* context, const void* address, unsigned long bytes) -> int {
                      return static_cast<Watch*>(context)->check(address, bytes) ? 1 : 0;
                    },
                    watch.get()};
  const auto returned = std::make_shared<Returned>();
  std::thread runner([&glue, watch, returned] {
    *returned = invoke(glue, watch->arguments());
    watch->note_return();
  });
  if (watch->wait_for_return()) {
    runner.join();
    *glue.oa_watch = {};
    library.give_back(glue);
  } else {
    runner.detach();
  }
  watch->finish();
  return *returned;
}

const int first_generation = fork_generation();

}  // namespace

struct NativeCode::State {
  Library& library;
  Signature signature;
  bool is_checked;
};

NativeCode::NativeCode(const NativeSource& source, bool is_checked) {
  Library& library = Library::of(build_native(source, is_checked));
  state_ = std::make_unique<State>(
      State{library, signature_of(library.glue(), source.function), is_checked});
}

NativeCode::~NativeCode() = default;

const Signature& NativeCode::signature() const { return state_->signature; }

std::optional<Scalar> NativeCode::call(std::span<const NativeArgument> arguments) const {
  const oa_glue& glue = state_->library.glue();
  check_assumed_shapes(glue, signature(), arguments);
  Returned returned;
  if (state_->is_checked) {
    returned = invoke_checked(state_->library, signature(), arguments);
  } else if (fork_generation() == first_generation) {
    returned = invoke(glue, arguments);
  } else {
    // The thread that forked would wait for its OpenMP team, which is gone. A new one has none.
    std::thread([&] { returned = invoke(glue, arguments); }).join();
  }
  if (returned.thrown) throw Error(fmt::format("{} threw: {}", signature().name, *returned.thrown));
  return result_from(signature().result, returned.bytes);
}

Support native_support(Language language) {
  try {
    find_compiler(language);
    return {};
  } catch (const StatusError& missing) {
    return {missing.cause, missing.cure};
  }
}

}  // namespace omniarray::detail
