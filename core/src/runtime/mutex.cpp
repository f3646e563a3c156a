#include "runtime/mutex.hpp"

#include <pthread.h>

#include <array>

namespace omniarray::detail {
namespace {

struct alignas(64) Padded {
  std::mutex mutex;
};

constinit std::array<Padded, static_cast<std::size_t>(Lock::count)> locks;
constinit int generation = 1;

void lock_all() {
  for (Padded& lock : locks) lock.mutex.lock();
}

void unlock_all() {
  for (Padded& lock : locks) lock.mutex.unlock();
}

[[maybe_unused]] const int registered = pthread_atfork(lock_all, unlock_all, [] {
  ++generation;
  unlock_all();
});

}  // namespace

std::mutex& mutex(Lock which) { return locks[static_cast<std::size_t>(which)].mutex; }

int fork_generation() { return generation; }

}  // namespace omniarray::detail
