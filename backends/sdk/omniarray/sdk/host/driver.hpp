// Runs a launch as tasks, on either tier, and merges what they leave.
#pragma once

#include <omniarray/plugin.h>

#include <omniarray/sdk/host/generator.hpp>
#include <omniarray/sdk/host/tiling.hpp>
#include <omniarray/sdk/host/workers.hpp>

namespace omniarray::sdk::host {

struct Job {
  const Schedule& schedule;
  const Tiling& tiling;
  const oa_launch& launch;
  const CompiledKernel* compiled;  ///< null for the interpreter
  const Workers& workers;
  oa_pool* pool;
};

/// The calling thread must be in the default floating-point mode.
void run(const Job& job);

}  // namespace omniarray::sdk::host
