// Functions, kernels and events.
#include "c_api/handles.hpp"
#include "ops/view.hpp"

using namespace omniarray;
using dynamic::Kernel;
using dynamic::Named;
using Launched = Kernel::Launched;

namespace {

void apply(const char* function_name, const char* function, std::span<const Named> arguments,
           oa_array** result) {
  OA_GIVEN(result);
  dynamic::Value value = dynamic::function(OA_GIVEN(function))(arguments);
  if (!std::holds_alternative<Array>(value))
    detail::fail<TypeError>(function, "it does not give one array; use oa_apply_any");
  c_api::give(result, std::get<Array>(std::move(value)));
}

const Launched& unwrap(const oa_event* event) { return *reinterpret_cast<const Launched*>(event); }

void give_if_wanted(oa_event** event, Launched launched) {
  if (event != nullptr) *event = reinterpret_cast<oa_event*>(new Launched(std::move(launched)));
}

}  // namespace

oa_result oa_function_count(size_t* count) {
  OA_GUARDED(*OA_GIVEN(count) = dynamic::functions().size());
}

oa_result oa_function_signature(size_t index, const char** signature) {
  OA_GUARDED({
    const auto all = dynamic::functions();
    *OA_GIVEN(signature) =
        all[c_api::checked_index(function_name, index, all.size())].signature().data();
  });
}

oa_result oa_apply(const char* function, const oa_values* arguments, oa_array** result) {
  OA_GUARDED(apply(function_name, function, OA_GIVEN(arguments)->items, result));
}

oa_result oa_apply1(const char* function, const oa_array* x, oa_array** result) {
  OA_GUARDED({
    const Named argument{{}, OA_GIVEN(x)->array};
    apply(function_name, function, {&argument, 1}, result);
  });
}

oa_result oa_apply2(const char* function, const oa_array* x1, const oa_array* x2,
                    oa_array** result) {
  OA_GUARDED({
    const std::array arguments{Named{{}, OA_GIVEN(x1)->array}, Named{{}, OA_GIVEN(x2)->array}};
    apply(function_name, function, arguments, result);
  });
}

oa_result oa_apply_any(const char* function, const oa_values* arguments, oa_values* results) {
  OA_GUARDED({
    dynamic::Value value = dynamic::function(OA_GIVEN(function))(OA_GIVEN(arguments)->items);
    if (results != nullptr) results->assign(std::move(value));
  });
}

oa_result oa_kernel_new(const char* kind, const oa_values* definition, oa_kernel** kernel) {
  OA_GUARDED({
    oa_kernel*& target = *OA_GIVEN(kernel);
    target = reinterpret_cast<oa_kernel*>(new Kernel(OA_GIVEN(kind), OA_GIVEN(definition)->items));
  });
}

void oa_kernel_free(oa_kernel* kernel) { delete reinterpret_cast<Kernel*>(kernel); }

oa_result oa_kernel_launch(const oa_kernel* kernel, const oa_values* arguments, oa_event** event) {
  OA_GUARDED(give_if_wanted(
      event,
      reinterpret_cast<const Kernel*>(OA_GIVEN(kernel))->launch(OA_GIVEN(arguments)->items)));
}

void oa_event_free(oa_event* event) { delete reinterpret_cast<Launched*>(event); }

oa_result oa_event_is_done(const oa_event* event, int* is_done) {
  OA_GUARDED(*OA_GIVEN(is_done) = unwrap(OA_GIVEN(event)).event.is_done() ? 1 : 0);
}

oa_result oa_event_wait(const oa_event* event, oa_values* results) {
  OA_GUARDED({
    dynamic::Value value = unwrap(OA_GIVEN(event)).wait();
    if (results != nullptr) results->assign(std::move(value));
  });
}

oa_result oa_event_seconds(const oa_event* event, double* seconds) {
  OA_GUARDED(*OA_GIVEN(seconds) = unwrap(OA_GIVEN(event)).event.seconds());
}

oa_result oa_event_then(const oa_event* event, oa_callback callback, void* context,
                        oa_event** next) {
  OA_GUARDED({
    OA_GIVEN(callback);
    give_if_wanted(next, {unwrap(OA_GIVEN(event)).event.then([=](const Outcome& outcome) {
                     const c_api::Failure failure = c_api::classify(outcome.error);
                     callback(context, failure.result, failure.message);
                   })});
  });
}
