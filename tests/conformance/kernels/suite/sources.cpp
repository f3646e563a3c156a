#include "sources.hpp"

#include <algorithm>

#include "embedded/bitonic.cl.hpp"
#include "embedded/black_scholes.cl.hpp"
#include "embedded/cheapest_path.cl.hpp"
#include "embedded/checksum.cl.hpp"
#include "embedded/convolution.cl.hpp"
#include "embedded/fft.cl.hpp"
#include "embedded/hash.cl.hpp"
#include "embedded/histogram.cl.hpp"
#include "embedded/ledger.cl.hpp"
#include "embedded/lu.cl.hpp"
#include "embedded/mandelbrot.cl.hpp"
#include "embedded/modular.cl.hpp"
#include "embedded/nbody.cl.hpp"
#include "embedded/nearest.cl.hpp"
#include "embedded/particle_types.h.hpp"
#include "embedded/particles.cl.hpp"
#include "embedded/product.cl.hpp"
#include "embedded/rays.cl.hpp"
#include "embedded/reduction.cl.hpp"
#include "embedded/saxpy.cl.hpp"
#include "embedded/scan.cl.hpp"
#include "embedded/search.cl.hpp"
#include "embedded/sharpen.cl.hpp"
#include "embedded/sparse.cl.hpp"
#include "embedded/stencil.cl.hpp"
#include "embedded/transpose.cl.hpp"
#include "embedded/wavefront.cl.hpp"
#include "support/processes.hpp"

namespace omniarray::test {
namespace {

KernelSource read(const std::string& name, std::string_view text, const std::string& options) {
  return KernelSource(std::string(text), {.options = options, .file_name = name + ".cl"});
}

}  // namespace

#define SOURCE(name, options) read(#name, embedded::name##_cl, options)

const std::vector<KernelSource>& suite_sources() {
  // The header is embedded too, since the tests may run without the source tree.
  static const ScratchFolder headers;
  static const std::vector<KernelSource> sources = [] {
    write_text(headers.path() / "particle_types.h", std::string(embedded::particle_types_h));
    return std::vector{
        SOURCE(bitonic, ""),
        SOURCE(black_scholes, ""),
        SOURCE(cheapest_path, ""),
        SOURCE(checksum, ""),
        SOURCE(convolution, "-D RADIUS=2 -cl-mad-enable"),
        SOURCE(fft, ""),
        SOURCE(hash, ""),
        SOURCE(histogram, ""),
        SOURCE(ledger, ""),
        SOURCE(lu, ""),
        SOURCE(mandelbrot, ""),
        SOURCE(modular, ""),
        SOURCE(nbody, ""),
        SOURCE(nearest, ""),
        SOURCE(particles, "-I \"" + headers.path().string() + "\""),
        SOURCE(product, "-D TILE=16"),
        SOURCE(rays, ""),
        SOURCE(reduction, "-D T=long"),
        SOURCE(saxpy, ""),
        SOURCE(scan, ""),
        SOURCE(search, ""),
        SOURCE(sharpen, ""),
        SOURCE(sparse, ""),
        SOURCE(stencil, ""),
        SOURCE(transpose, "-DTILE=8"),
        SOURCE(wavefront, ""),
    };
  }();
  return sources;
}

GridKernel suite_kernel(std::string_view name) {
  for (const KernelSource& source : suite_sources()) {
    if (std::ranges::count(source.kernel_names(), name) != 0) return source.kernel(name);
  }
  throw ValueError("the suite has no kernel named " + std::string(name));
}

}  // namespace omniarray::test
