// Every rank runs these, under mpirun. An ASSERT that failed on one would strand the others.
#include <gmock/gmock.h>
#include <unistd.h>

#include <cmath>
#include <omniarray/cluster.hpp>
#include <omniarray/mpi.hpp>
#include <omniarray/omniarray.hpp>

namespace {

namespace oa = omniarray;
using oa::Array;
using oa::Combine;
using oa::cluster::kmeans;
using oa::cluster::KMeansOptions;
using std::int64_t;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

oa::Communicator* world = nullptr;

int last_rank() { return world->size() - 1; }

Array own_rows(const Array& x) { return x[world->share(x.shape(0))]; }

/// Overlapping blobs, the same on every rank.
Array blobs(int64_t n, int64_t d, oa::DType dtype) {
  oa::random::Generator generator(5);
  const Array middles = generator.uniform(0, 4, {9, d}, dtype);
  return generator.normal({n, d}, dtype) + oa::take(middles, generator.integers(0, 9, {n}), 0);
}

void expect_the_fit_of_one_rank(const Array& points, int64_t k, KMeansOptions options) {
  const auto alone = kmeans(points, k, options);
  if (options.weights) options.weights = own_rows(*options.weights);
  options.placement.ranks = world;
  const auto shared = kmeans(own_rows(points), k, options);
  EXPECT_EQ(oa::mpi::allgather(*world, shared.labels).to_vector<int>(),
            alone.labels.to_vector<int>());
  EXPECT_EQ(shared.sizes, alone.sizes);
  EXPECT_EQ(shared.iterations, alone.iterations);
  EXPECT_NEAR(shared.inertia, alone.inertia, 1e-10 * alone.inertia);
}

TEST(Exchange, AllreduceCombinesViews) {
  const int n = world->size();
  const Array x = (oa::asarray<int>({1, 2, 3, 4}, {2, 2}) * (world->rank() + 1)).T();
  const int all = n * (n + 1) / 2;
  EXPECT_THAT(oa::mpi::allreduce(*world, x).to_vector<int>(),
              ElementsAre(all, 3 * all, 2 * all, 4 * all));
  EXPECT_THAT(oa::mpi::allreduce(*world, x, Combine::min).to_vector<int>(),
              ElementsAre(1, 3, 2, 4));
  EXPECT_EQ(oa::mpi::allreduce(*world, x[{1, 1}], Combine::max).item<int>(), 4 * n);
  EXPECT_EQ(oa::mpi::allreduce(*world, oa::zeros({0, 3})).shape(), (oa::Shape{0, 3}));
}

TEST(Exchange, AllreduceKeepsNaNAndWrapsIntegers) {
  for (int holder = 0; holder < world->size(); ++holder) {
    const Array x = oa::full({100}, world->rank() == holder ? NAN : 1.0F, oa::float32);
    for (const Combine combine : {Combine::min, Combine::max}) {
      EXPECT_TRUE(oa::all(oa::isnan(oa::mpi::allreduce(*world, x, combine))).item<bool>());
    }
  }
  EXPECT_THAT(oa::mpi::allreduce(*world, oa::full({1000}, 200, oa::uint8)).to_vector<int>(),
              testing::Each(200 * world->size() % 256));
  EXPECT_THROW(oa::mpi::allreduce(*world, oa::full({1}, true)), oa::TypeError);
}

TEST(Exchange, BroadcastBringsShapeAndType) {
  const Array x = world->rank() == last_rank() ? oa::arange(3, oa::int16) : oa::zeros({});
  const Array received = oa::mpi::broadcast(*world, x, last_rank());
  EXPECT_EQ(received.dtype(), oa::int16);
  EXPECT_THAT(received.to_vector<int>(), ElementsAre(0, 1, 2));
  EXPECT_THAT([&] { oa::mpi::broadcast(*world, x, 99); },
              ThrowsMessage<oa::ValueError>(HasSubstr("there is no rank 99")));
}

TEST(Exchange, GathersJoinSharesOfAnySize) {
  const Array whole = oa::reshape(oa::arange(6), {3, 2});
  const Array joined = oa::mpi::allgather(*world, own_rows(whole));
  EXPECT_EQ(joined.shape(), whole.shape());
  EXPECT_EQ(joined.to_vector<int>(), whole.to_vector<int>());
  EXPECT_EQ(world->gather(own_rows(whole).to_vector<int>(), last_rank()),
            world->rank() == last_rank() ? whole.to_vector<int>() : std::vector<int>());
  EXPECT_EQ(oa::mpi::allgather(*world, oa::full({}, world->rank())).to_vector<int>(),
            oa::arange(world->size()).to_vector<int>());
}

TEST(Exchange, EachRankLoadsOnlyItsRows) {
  const auto path =
      std::filesystem::temp_directory_path() / ("omniarray-rows-" + std::to_string(getpid()));
  const Array values = oa::arange(1001 * 3 * 2, oa::float32);
  for (const Array& x :
       {oa::reshape(values, {1001, 3, 2}), oa::reshape(values, {2, 3, 1001}).T()}) {
    oa::save(path, x);
    EXPECT_EQ(oa::stored_shape(path), x.shape());
    const oa::Profile profile;
    const Array share = oa::load(path, world->share(1001));
    share.wait();
    EXPECT_LT(profile.report().peak_bytes, 2 * share.size() * 4 + 8192);
    EXPECT_EQ(oa::mpi::allgather(*world, share).to_vector<float>(), x.to_vector<float>());
  }
  std::filesystem::remove(path);
}

class SeveralRanks : public testing::Test {
  void SetUp() override {
    if (world->size() == 1) GTEST_SKIP() << "it needs two ranks";
  }
};

TEST_F(SeveralRanks, AnErrorOnOneEndsTheWorkOfAll) {
  for (const bool others_exchange : {true, false}) {
    const auto work = [&] {
      if (world->rank() == last_rank()) throw std::runtime_error("out of luck");
      if (others_exchange) {
        oa::mpi::allreduce(*world, oa::ones({5}));
        ADD_FAILURE() << "the exchange went ahead";
      }
    };
    EXPECT_THAT([&] { world->together(work); },
                ThrowsMessage<std::runtime_error>(HasSubstr("out of luck")));
  }
}

TEST_F(SeveralRanks, AllGetTheMessageOfTheLowestThatFailed) {
  const auto work = [] { throw std::runtime_error("rank " + std::to_string(world->rank())); };
  EXPECT_THAT([&] { world->together(work); }, ThrowsMessage<std::runtime_error>("rank 0"));
}

TEST_F(SeveralRanks, CallsThatDoNotMatchAreErrors) {
  EXPECT_THAT(
      [] {
        oa::mpi::allreduce(*world, oa::zeros({2, world->rank()}));
      },
      ThrowsMessage<oa::ShapeError>(HasSubstr("but (2, 1) of float64 on rank 1")));
  EXPECT_THROW(oa::mpi::allgather(*world, oa::zeros({2, world->rank()})), oa::ShapeError);
  std::vector<int> values(world->rank());
  EXPECT_THROW(world->allreduce(values), oa::RankError);
}

TEST_F(SeveralRanks, OneThatLeavesStrandsNoOther) {
  auto ranks = oa::cluster::join_launcher();
  EXPECT_EQ(ranks->size(), world->size());
  if (ranks->rank() == 0) return;
  EXPECT_THAT([&] { ranks->allgather<int>({1}); },
              ThrowsMessage<oa::RankError>("rank 0 has left the job"));
}

TEST(KMeansOverRanks, GivesTheLabelsOfOneRank) {
  for (const oa::DType dtype : {oa::float32, oa::float64}) {
    const Array points = blobs(3001, 3, dtype);
    expect_the_fit_of_one_rank(points, 20, {.restarts = 3, .seed = 1});
    expect_the_fit_of_one_rank(points + 1e6, 7, {.tolerance = 1e-4});
    expect_the_fit_of_one_rank(points, 7, {.seeding = oa::cluster::Seeding::random});
    expect_the_fit_of_one_rank(points, 7, {.weights = oa::arange(3001) % 4});
  }
}

TEST(KMeansOverRanks, BreaksTiesAlike) {
  // Candidates and starts that are equally good abound on a lattice.
  const Array cells = oa::arange(144.0);
  const Array whole = oa::stack({oa::floor(cells / 12), cells % 12}, 1);
  for (const std::uint64_t seed : {0, 1, 2, 3}) {
    expect_the_fit_of_one_rank(whole, 4, {.restarts = 10, .seed = seed});
    expect_the_fit_of_one_rank(whole, 30, {.seed = seed});
    expect_the_fit_of_one_rank(whole * 0.1, 4, {.restarts = 10, .seed = seed});
    expect_the_fit_of_one_rank(whole * 0.1, 30, {.seed = seed});
  }
}

TEST(KMeansOverRanks, UsesBoundsAndStreams) {
  expect_the_fit_of_one_rank(blobs(2000, 40, oa::float32), 20, {.use_bounds = true});
  const Array held = blobs(2000, 3, oa::float64).to(oa::Device("serial"));
  expect_the_fit_of_one_rank(held, 5,
                             {.placement = {.device = world->device(), .memory_limit = 20'000}});
}

TEST(KMeansOverRanks, RelocatesAndAllowsRanksWithNoPoints) {
  const Array line = oa::asarray<double>({0, 1, 10, 11, 20, 21}, {6, 1});
  expect_the_fit_of_one_rank(line, 3, {.start = oa::asarray<double>({5, 1e3, 2e3}, {3, 1})});
  expect_the_fit_of_one_rank(line[oa::slice(0, 3)], 2, {});
}

TEST(KMeansOverRanks, StatisticsHaveTheBitsOfOneRank) {
  const Array points = blobs(3001, 3, oa::float64);
  const auto alone = oa::cluster::column_statistics(points);
  const auto shared = oa::cluster::column_statistics(own_rows(points), {.ranks = world});
  EXPECT_EQ(shared.mean, alone.mean);
  EXPECT_EQ(shared.deviation, alone.deviation);
}

TEST(KMeansOverRanks, ABadPointIsNamedOnAll) {
  const Array points = blobs(100, 3, oa::float64);
  points[{98, 2}] = NAN;
  const auto work = [&] { kmeans(own_rows(points), 2, {.placement = {.ranks = world}}); };
  EXPECT_THAT([&] { world->together(work); },
              ThrowsMessage<oa::Error>(HasSubstr("coordinate 2 of point 98 is NaN")));
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const auto ranks = oa::mpi::world();
  world = ranks.get();
  oa::set_default_device(ranks->device());
  return RUN_ALL_TESTS();
}
