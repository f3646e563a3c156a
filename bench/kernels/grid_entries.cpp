// Contests between two builds of one grid kernel, by the time that it takes on its device.
#include <fmt/core.h>

#include <memory>

#include "embedded/twins.cu.hpp"
#include "grid_work.hpp"

namespace bench {
namespace {

using Work = std::shared_ptr<const GridWork>;

std::int64_t size_on(oa::Device device, const GridRow& row) {
  return device.info().kind == oa::DeviceKind::gpu ? row.gpu_size : row.cpu_size;
}

Work prepare_on(oa::Device device, const GridRow& row, std::int64_t size) {
  const oa::DeviceScope scope(device);
  return std::make_shared<const GridWork>(row.prepare(size));
}

Contender contender(const GridRow& row, const Work& work, bool in_groups,
                    const oa::SourceOptions& options = {.options = grid_options}) {
  const oa::GridKernel kernel =
      oa::KernelSource(std::string(row.source), options).kernel(row.kernel);
  const oa::Grid grid = in_groups ? work->grid : oa::Grid(work->grid.size);
  const auto run = [=] { return kernel.launch(grid, work->arguments).seconds(); };
  return {run, [=] {
            work->result.assign(0);
            run();
            check(work->result, work->oracle);
          }};
}

/// An entry for each row with its group size, and one without if the kernel allows that.
std::vector<Entry> entries(oa::Device device,
                           const std::function<Contest(const GridRow&, bool in_groups)>& prepare) {
  std::vector<Entry> all;
  for (const GridRow& row : grid_rows()) {
    for (const bool in_groups : {false, true}) {
      if (row.needs_groups && !in_groups) continue;
      all.push_back(
          {fmt::format("{}/{}{}", row.kernel, size_on(device, row), in_groups ? "/groups" : ""),
           [=] { return prepare(row, in_groups); }});
    }
  }
  return all;
}

}  // namespace

std::vector<Entry> device_entries(oa::Device device, oa::Device rival) {
  return entries(device, [=](const GridRow& row, bool in_groups) {
    const std::int64_t size = size_on(device, row);
    const Work theirs = prepare_on(rival, row, size);
    Contest contest{contender(row, prepare_on(device, row, size), in_groups),
                    {contender(row, theirs, true)}};
    if (!row.needs_groups) contest.rivals.push_back(contender(row, theirs, false));
    return contest;
  });
}

std::vector<Entry> twin_entries(oa::Device device) {
  if (device.backend() != "cuda") {
    throw oa::ValueError(
        fmt::format("the twins are CUDA C++, which {} cannot run: add --device cuda", device.id()));
  }
  return entries(device, [=](const GridRow& row, bool in_groups) {
    const Work work = prepare_on(device, row, size_on(device, row));
    const oa::SourceOptions twin{.options = grid_options,
                                 .variants = {{"cuda", std::string(embedded::twins_cu)}}};
    return Contest{contender(row, work, in_groups), {contender(row, work, in_groups, twin)}};
  });
}

}  // namespace bench
