// The array descriptor, the profile and the trace.
#include <nlohmann/json.hpp>

#include "support/backends.hpp"
#include "unit/scenarios.hpp"

namespace omniarray::test {
namespace {

class OnSerial : public testing::Test {
  DeviceScope scope_{Device("serial")};
};

using Descriptor = OnSerial;
using Profiles = OnSerial;

TEST_F(Descriptor, LocatesAView) {
  const Array x = reshape(arange(24, int16), {2, 3, 4});
  const oa_array_descriptor whole = x.descriptor();
  const oa_array_descriptor view = x[{1, slice(none, none, -1), slice(1, none, 2)}].descriptor();
  EXPECT_EQ(view.buffer, whole.buffer);
  EXPECT_EQ(view.dtype, OA_INT16);
  EXPECT_EQ(view.item_size, 2);
  EXPECT_EQ(view.size, 6);
  ASSERT_EQ(view.rank, 2);
  EXPECT_EQ(Shape(view.shape, view.shape + 2), (Shape{3, 2}));
  EXPECT_EQ(Shape(view.byte_strides, view.byte_strides + 2), (Shape{-8, 4}));
  EXPECT_EQ(view.byte_offset - whole.byte_offset, 42);
  EXPECT_EQ(*static_cast<const std::int16_t*>(view.address), 21);
}

TEST_F(Descriptor, HasNumPysContiguity) {
  constexpr unsigned both = OA_C_CONTIGUOUS | OA_FORTRAN_CONTIGUOUS;
  const Array x = zeros({3, 4});
  EXPECT_EQ(x.descriptor().contiguity, OA_C_CONTIGUOUS);
  EXPECT_EQ(x.T().descriptor().contiguity, OA_FORTRAN_CONTIGUOUS);
  EXPECT_EQ(x[slice(1, 2)].descriptor().contiguity, both);
  EXPECT_EQ((x[{1, 2}].descriptor().contiguity), both);
  EXPECT_EQ((x[{slice(), slice(0, 0)}].descriptor().contiguity), both);
  EXPECT_EQ((x[{slice(), 1}].descriptor().contiguity), 0);
  EXPECT_EQ(flip(x).descriptor().contiguity, 0);
  EXPECT_EQ(broadcast_to(x, {2, 3, 4}).descriptor().contiguity, 0);
}

TEST_F(Descriptor, OfAnEmptyArrayHasNoBuffer) {
  EXPECT_EQ(zeros({0, 3}).descriptor().buffer, nullptr);
  EXPECT_EQ(ones({3})[slice(1, 1)].descriptor().buffer, nullptr);
}

TEST_F(Profiles, CountKernelsTransfersAndMemory) {
  constexpr std::uint64_t bytes = 4096;
  eval(arange(10) * 3);
  const Profile profile;
  const Array x = asarray(std::vector<float>(1024, 1));
  for (int i = 0; i < 3; ++i) EXPECT_EQ(exp(x).to_vector<float>().size(), 1024);
  const ProfileReport report = profile.report();
  EXPECT_EQ(report.launches, 3);
  ASSERT_EQ(report.kernels.size(), 1);
  EXPECT_TRUE(mentions(report.kernels[0].name, {"exp"}));
  EXPECT_EQ(report.kernels[0].device, "serial:0");
  EXPECT_EQ(report.kernels[0].bytes, 3 * bytes);
  EXPECT_EQ(report.peak_bytes, 2 * bytes);
  ASSERT_EQ(report.transfers.size(), 2);
  for (const ProfileRow& row : report.transfers) {
    EXPECT_EQ(row.count, row.name == "upload" ? 1 : 3) << row.name;
    EXPECT_EQ(row.bytes, row.count * bytes) << row.name;
  }
  EXPECT_TRUE(mentions(report.table(), {report.kernels[0].name, "upload", "download", "peak"}));
}

TEST_F(Profiles, Nest) {
  const Profile outer;
  eval(arange(10) * 3);
  const Profile inner;
  eval(arange(10) * 4);
  EXPECT_EQ(inner.report().launches, 1);
  EXPECT_EQ(outer.report().launches, 2);
}

TEST_F(Profiles, AnUnknownDestinationIsAnError) {
  OA_EXPECT_ERROR(set_profile("yes"), ValueError, "OMNIARRAY_PROFILE", "yes");
}

class ProfileAtExit : public BackendTest {
 protected:
  static Outcome run(const std::string& destination) {
    return run_scenario("transfers",
                        {"OMNIARRAY_BACKEND=" + GetParam(), "OMNIARRAY_PROFILE=" + destination});
  }
};
OA_INSTANTIATE_FOR_BACKENDS(ProfileAtExit);

TEST_P(ProfileAtExit, IsATableOnTheStandardError) {
  const Outcome outcome = run("1");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "6");
  EXPECT_TRUE(mentions(outcome.err, {"sum", device().id(), "upload", "download", "peak memory"}));
}

TEST_P(ProfileAtExit, IsAPerfettoTrace) {
  const ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "trace.json";
  ASSERT_TRUE(prints(run(file), "6"));
  const nlohmann::json trace = nlohmann::json::parse(read_text(file));
  std::string names;
  for (const nlohmann::json& event : trace.at("traceEvents")) {
    if (event.at("ph") != "X") continue;
    names += event.at("name").get<std::string>() + " ";
    for (const char* field : {"ts", "dur", "pid", "tid"}) {
      EXPECT_GE(event.at(field).get<double>(), 0) << field;
    }
  }
  EXPECT_TRUE(mentions(names, {"upload", "sum", "download"}));
}

}  // namespace
}  // namespace omniarray::test
