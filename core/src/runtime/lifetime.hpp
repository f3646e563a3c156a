#pragma once

namespace omniarray::detail {

/// The process's one T. It is never destroyed, so static arrays and late threads can still use it.
template <class T>
T& immortal() {
  static T& instance = *new T;
  return instance;
}

}  // namespace omniarray::detail
