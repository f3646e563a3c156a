// The whole C++ interface of omniarray.
#pragma once

#include <omniarray/array.hpp>
#include <omniarray/creation.hpp>
#include <omniarray/device.hpp>
#include <omniarray/dlpack.hpp>
#include <omniarray/dtype.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/errors.hpp>
#include <omniarray/float_parts.hpp>
#include <omniarray/grid_kernel.hpp>
#include <omniarray/half_turns.hpp>
#include <omniarray/histogram.hpp>
#include <omniarray/indexing.hpp>
#include <omniarray/interop.hpp>
#include <omniarray/io.hpp>
#include <omniarray/linear_algebra.hpp>
#include <omniarray/manipulation.hpp>
#include <omniarray/native_function.hpp>
#include <omniarray/output_file.hpp>
#include <omniarray/pattern_kernels.hpp>
#include <omniarray/profile.hpp>
#include <omniarray/random.hpp>
#include <omniarray/reductions.hpp>
#include <omniarray/settings.hpp>
#include <omniarray/sorting.hpp>
#include <omniarray/type_info.hpp>
