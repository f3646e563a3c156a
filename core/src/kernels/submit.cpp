#include "kernels/submit.hpp"

#include <omniarray/language.hpp>

#include "kernels/blocks.hpp"
#include "kernels/native/native_code.hpp"
#include "ops/scalar.hpp"
#include "runtime/settings.hpp"
#include "runtime/status.hpp"

namespace omniarray {
namespace detail {
namespace {

/// A launch that is asked not to block still waits while this many are ahead of it.
constexpr std::uint64_t max_deferred = 1024;

class Job {
 public:
  Job(Invocation call, std::unique_ptr<Task> task, const LaunchOptions& options, bool is_deferred)
      : call_(std::move(call)),
        task_(std::move(task)),
        is_timed_(options.timed),
        blocks_(call_, is_deferred) {}

  Ending run() {
    Ending ending;
    try {
      blocks_.open();
      task_->prepare(call_);
      if (call_.is_native) {
        ending.stopwatch.emplace();
      } else if (is_timed_) {
        ending.stopwatch.emplace(call_.device);
      } else {
        ending.device = &call_.device;
      }
      ending.outcome.value = task_->run(call_);
      if (ending.stopwatch) ending.stopwatch->stop();
      task_->verify(call_);
      blocks_.close();
    } catch (...) {
      ending = {.outcome = {.error = named_error()}};
      blocks_.fail(ending.outcome.error);
    }
    return ending;
  }

 private:
  [[nodiscard]] std::exception_ptr named_error() const {
    try {
      rethrow_for(call_.signature->name);
    } catch (...) {
      return std::current_exception();
    }
  }

  Invocation call_;
  std::unique_ptr<Task> task_;
  bool is_timed_;
  Blocks blocks_;
};

/// Reads a number that later writes to `result` do not change.
std::function<Scalar()> reader_of(const Array* result) {
  if (result == nullptr) return {};
  return [number = result->copy()] { return only_element(number); };
}

/// Work on memory that is shared with the outside is never put off.
bool uses_shared_array(const Invocation& call) {
  return std::ranges::any_of(call.arguments, [](const auto& argument) {
    return argument.region && argument.region->storage && argument.region->storage->is_shared();
  });
}

Support device_support(const DeviceState& device) {
  if (!device.takes(OA_DIALECT_OPENCL_C) && !device.takes(OA_DIALECT_CPP)) {
    return {fmt::format("the plugin of {} compiles no custom kernels", device.info().id),
            "use another backend"};
  }
  const bool needs_compiler = (device.declared().flags & OA_DEVICE_NEEDS_COMPILER) != 0;
  return needs_compiler ? native_support(Language::cpp) : Support();
}

}  // namespace

Event submit(Invocation call, std::unique_ptr<Task> task, const LaunchOptions& options,
             const Array* result) {
  WorkQueue& queue = call.device.deferred();
  const bool blocks = options.blocking || uses_shared_array(call);
  queue.drain(blocks ? 0 : max_deferred);
  if (blocks) {
    Ending ending = Job(std::move(call), std::move(task), options, false).run();
    if (ending.outcome.error) std::rethrow_exception(ending.outcome.error);
    ending.read_value = reader_of(result);
    return Event(std::make_shared<Completion>(std::move(ending)));
  }
  call.device.open();  // a driver must start before the queue's thread does, to outlive its work
  auto completion = std::make_shared<Completion>(queue);
  auto job = std::make_shared<Job>(std::move(call), std::move(task), options, true);
  queue.push([completion, job = std::move(job), read_value = reader_of(result)]() mutable {
    Ending ending = job->run();
    job.reset();  // by the time the event is done, its memory is no longer in use
    ending.read_value = std::move(read_value);
    completion->finish(std::move(ending));
  });
  return Event(std::move(completion));
}

bool is_checking() {
  const std::string mode = setting("CHECK");
  if (mode.empty() || mode == "0" || mode == "1") return mode == "1";
  fail<ValueError>("OMNIARRAY_CHECK", "'{}' is neither 0 nor 1", mode);
}

Target target_for(std::string_view kernel, DeviceState& device, std::vector<std::string> entries,
                  bool is_checked) {
  for (const oa_dialect dialect : {OA_DIALECT_OPENCL_C, OA_DIALECT_CPP}) {
    if (!device.takes(dialect)) continue;
    return {dialect, std::move(entries), is_checked, Device(device).supports(float64),
            device.info().kind == DeviceKind::cpu};
  }
  const Support support = device_support(device);
  throw StatusError(OA_UNAVAILABLE, fmt::format("{}: {}", kernel, support.cause), support.cure);
}

void rethrow_for(std::string_view kernel) {
  try {
    throw;
  } catch (const StatusError& error) {
    if (error.status == OA_COMPILE_FAILED) fail<CompileError>(kernel, "{}", error.what());
    if (error.status == OA_OVER_LIMIT) fail<ValueError>(kernel, "{}", error.what());
    fail<DeviceError>(kernel, "{}", error.what());
  }
}

}  // namespace detail

Support can_compile(Language language, std::optional<Device> device) {
  return language == Language::opencl_c ? detail::device_support(detail::device_or_default(device))
                                        : detail::native_support(language);
}

}  // namespace omniarray
