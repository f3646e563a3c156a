// Cuts a grid into boxes: the work-groups or, if the kernel cannot tell, tiles.
#pragma once

#include <omniarray/sdk/host/grid/code.hpp>

namespace omniarray::sdk::host {

/// A task for the whole grid, without arguments or stacks. Throws if it is over a limit.
oa_grid_task cut_grid(const GridSource& source, const oa_grid& grid, int threads);

/// Whether an id, or an index into a buffer, may come near the end of an int.
bool is_wide(const GridSource& source, const oa_grid& grid);

}  // namespace omniarray::sdk::host
