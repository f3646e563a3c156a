#include <fmt/core.h>

#include <omniarray/output_file.hpp>

#include "io/npy_header.hpp"

namespace omniarray {

OutputFile::OutputFile(const std::filesystem::path& path)
    : file_(std::make_unique<detail::io::Replacement>(fmt::format("'{}'", path.string()), path)) {}

OutputFile::~OutputFile() = default;

void OutputFile::append(std::span<const std::byte> bytes) { file_->append(bytes); }

void OutputFile::append_npy_header(DType dtype, const Shape& shape) {
  const std::string header =
      detail::io::format_header(dtype, detail::Dims(shape.begin(), shape.end()), false);
  append(std::as_bytes(std::span(header)));
}

void OutputFile::commit() { file_->commit(); }

}  // namespace omniarray
