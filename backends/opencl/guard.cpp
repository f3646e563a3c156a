#include "guard.hpp"

#include <sys/wait.h>

#include <array>
#include <clocale>
#include <csignal>
#include <locale>
#include <mutex>
#include <omniarray/sdk/gpu/process.hpp>
#include <optional>

namespace omniarray::opencl {
namespace {

constexpr int standard_signals = 32;

// Guards that overlap share one record, since a later one might take the driver's handlers for the
// application's.
std::mutex mutex;
int guards = 0;
std::array<struct sigaction, standard_signals> handlers;

std::optional<std::locale> grouping_locale;
std::optional<struct sigaction> child_ignoring;

// Making a named locale the global one also sets the C library's, which may differ from it.
void set_cxx_locale(const std::locale& locale) {
  const std::string c_locale = std::setlocale(LC_ALL, nullptr);
  std::locale::global(locale);
  if (c_locale != std::setlocale(LC_ALL, nullptr)) std::setlocale(LC_ALL, c_locale.c_str());
}

}  // namespace

DriverGuard::DriverGuard() {
  sdk::gpu::refuse_if_forked();
  const std::lock_guard lock(mutex);
  if (guards++ > 0) return;
  if (const std::locale global; !std::use_facet<std::numpunct<char>>(global).grouping().empty()) {
    grouping_locale = global;
    set_cxx_locale(global.combine<std::numpunct<char>>(std::locale::classic()));
  }
  for (int signal = 1; signal < standard_signals; ++signal) {
    sigaction(signal, nullptr, &handlers[signal]);
  }
  if (struct sigaction& child = handlers[SIGCHLD];
      child.sa_handler == SIG_IGN || (child.sa_flags & SA_NOCLDWAIT) != 0) {
    child_ignoring = child;
    if (child.sa_handler == SIG_IGN) child.sa_handler = SIG_DFL;
    child.sa_flags &= ~SA_NOCLDWAIT;
    sigaction(SIGCHLD, &child, nullptr);
  }
}

DriverGuard::~DriverGuard() {
  const std::lock_guard lock(mutex);
  if (--guards == 0 && grouping_locale) {
    set_cxx_locale(*grouping_locale);
    grouping_locale.reset();
  }
  for (int signal = 1; signal < standard_signals; ++signal) {
    struct sigaction now {};
    if (sigaction(signal, nullptr, &now) == 0 && now.sa_handler != handlers[signal].sa_handler) {
      sigaction(signal, &handlers[signal], nullptr);
    }
  }
  if (guards == 0 && child_ignoring) {
    sigaction(SIGCHLD, &*child_ignoring, nullptr);
    child_ignoring.reset();
    // The application counts on its children that ended meanwhile leaving nothing behind.
    while (waitpid(-1, nullptr, WNOHANG) > 0) {
    }
  }
}

}  // namespace omniarray::opencl
