#include "runtime/mutex.hpp"

#include <pthread.h>

#include <array>

namespace omniarray::detail {
namespace {

struct alignas(64) Padded {
  std::mutex mutex;
  std::condition_variable* condition = nullptr;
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
  // The parent's conditions may count waiters that the child does not have.
  for (Padded& lock : locks) lock.condition = nullptr;
  unlock_all();
});

}  // namespace

std::mutex& mutex(Lock which) { return locks[static_cast<std::size_t>(which)].mutex; }

std::condition_variable& condition(Lock which) {
  std::condition_variable*& condition = locks[static_cast<std::size_t>(which)].condition;
  if (condition == nullptr) condition = new std::condition_variable;
  return *condition;
}

int fork_generation() { return generation; }

}  // namespace omniarray::detail
