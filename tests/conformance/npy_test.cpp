#include <cmath>

#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/layouts.hpp"
#include "support/processes.hpp"

namespace omniarray::test {
namespace {

using namespace std::string_literals;

std::string npy(const std::string& header, const std::string& data = "", char version = 1) {
  std::string bytes = "\x93NUMPY"s + version + '\0';
  for (int n = 0; n < (version == 1 ? 2 : 4); ++n)
    bytes += static_cast<char>(header.size() >> 8 * n);
  return bytes + header + data;
}

std::string header(const std::string& type, const std::string& shape,
                   const std::string& is_fortran_order = "False") {
  return "{'descr': '" + type + "', 'fortran_order': " + is_fortran_order + ", 'shape': " + shape +
         ", }";
}

/// 1 to 6 as "<i2".
const std::string six = "\1\0\2\0\3\0\4\0\5\0\6\0"s;

class Npy : public BackendTest {
 protected:
  [[nodiscard]] Array loaded(const std::string& bytes) const {
    write_text(path, bytes);
    return oa::load(path);
  }
  [[nodiscard]] std::string saved(const Array& x) const {
    save(path, x);
    return read_text(path);
  }

  ScratchFolder folder;
  std::filesystem::path path = folder.path() / "x.npy";
};
OA_INSTANTIATE_FOR_BACKENDS(Npy);

TEST_P(Npy, WritesNumPysBytes) {
  const auto padded = [](std::string text, std::size_t data_offset = 128) {
    text.resize(data_offset - 11, ' ');
    return text + '\n';
  };
  const Array x = asarray<std::int16_t>({1, 2, 3, 4, 5, 6}, {2, 3});
  EXPECT_EQ(saved(x),
            "\x93NUMPY\1\0v\0{'descr': '<i2', 'fortran_order': False, 'shape': (2, 3), }"s +
                std::string(58, ' ') + '\n' + six);
  EXPECT_EQ(saved(x.T()), npy(padded(header("<i2", "(3, 2)", "True")), six));
  EXPECT_EQ(saved(x[1]), npy(padded(header("<i2", "(3,)")), six.substr(6)));
  EXPECT_EQ(saved(asarray<bool>({true}, {})), npy(padded(header("|b1", "()")), "\1"));
  EXPECT_EQ(saved(zeros({0, 3}, float32).T()), npy(padded(header("<f4", "(3, 0)"))));
  // The room that NumPy leaves for the first extent to grow takes this header past 128 bytes.
  EXPECT_EQ(saved(asarray<std::uint8_t>({7}, Shape(15, 1))),
            npy(padded(header("|u1", "(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1)"), 192), "\7"));
}

TEST_P(Npy, KeepsEveryTypeAndShape) {
  for (const DType dtype : device().info().dtypes) {
    for (const Shape& shape : {Shape{}, Shape{4, 0}, Shape{3, 5}}) {
      const Twin x(Model::sample(dtype, shape, 1));
      save(path, x.array);
      EXPECT_TRUE(matches(oa::load(path), x.model));
    }
  }
}

TEST_P(Npy, SavesAnyView) {
  for (const Layout layout : all_layouts) {
    const Twin x = lay_out(Model::sample(int32, {5, 7}, 2), layout);
    save(path, x.array);
    EXPECT_TRUE(matches(oa::load(path), x.model)) << layout_name(layout);
  }
  const std::int64_t far = std::int64_t{1} << 40;
  save(path, arange(far)[slice(-2, none)]);
  EXPECT_TRUE(holds(oa::load(path), {Real(far - 2), Real(far - 1)}));
}

TEST_P(Npy, StreamsLargeArrays) {
  const Array x = reshape(arange(2 * 1'300'001), {2, -1});
  x.wait();
  const std::uint64_t bytes = x.size() * sizeof(std::int64_t);
  for (const Array& view : {x, flip(x, 1)}) {
    const Profile profile;
    save(path, view);
    EXPECT_LT(profile.report().peak_bytes, bytes / 3);
    const Array back = oa::load(path);
    EXPECT_LT(profile.report().peak_bytes, bytes * 3 / 2);
    EXPECT_TRUE(back.to_vector<std::int64_t>() == view.to_vector<std::int64_t>());
  }
}

TEST_P(Npy, LoadsOntoTheGivenDevice) {
  save(path, asarray({1, 2}));
  EXPECT_EQ(oa::load(path).device(), device());
  EXPECT_EQ(oa::load(path, Device("serial")).device(), Device("serial"));
}

TEST_P(Npy, ReadsEitherOrderOfBytesAndAxes) {
  EXPECT_TRUE(holds(loaded(npy(header(">i2", "(2,)"), "\1\2\xff\xfe")), {258, -2}));
  EXPECT_TRUE(holds(loaded(npy(header(">u4", "()"), "\1\2\3\4")), {0x01020304}));
  EXPECT_TRUE(holds(loaded(npy(header(">f8", "(1,)"), "\xc0\4\0\0\0\0\0\0"s)), {-2.5}));
  EXPECT_TRUE(matches(loaded(npy(header("<i2", "(2, 3)", "True"), six)),
                      Model(int16, {2, 3}, {1, 3, 5, 2, 4, 6})));
}

TEST_P(Npy, WidensFloat16) {
  const std::string halves = "\x3c\0\xc1\0\x7b\xff\4\0\x83\xff\0\1\x80\0\xfc\0\x7e\0"s;
  EXPECT_TRUE(matches(
      loaded(npy(header(">f2", "(9,)"), halves)),
      Model(float32, {1, -2.5, 65504, 0x1p-14, -1023 * 0x1p-24, 0x1p-24, -0.0, -INFINITY, NAN}),
      {.signed_zeros = true}));
}

TEST_P(Npy, TakesAnyNonZeroByteAsTrue) {
  const Array x = loaded(npy(header("|b1", "(10,)"), "\0\1\2\x80\xff\0\x7f\0\xfe\0"s));
  EXPECT_TRUE(
      same_bits(x, asarray({false, true, true, true, true, false, true, false, true, false})));
}

TEST_P(Npy, ReadsOtherWritersHeaders) {
  const Model expected(int16, {2, 3}, {1, 2, 3, 4, 5, 6});
  for (const std::string& text : {
           header("<i2", "(2L, 3L)") + "      \n",
           header("=h", "[2, 3]") + "\0\0\0"s,
           header("int16", "(2, 3)") + " # a comment\r\n",
           header("i2", "(2, 3)") + std::string(16000, ' '),
           "{u'descr': u'<i2', u'fortran_order': False, u'shape': (2, 3)}"s,
           R"({"shape":(2,3,),"fortran_order":False,"descr":"<i2"})"s,
           " { 'descr' : '<i2' ,\n\t'fortran_order' : False ,\n 'shape' : (  2 , 3 ) }"s,
       }) {
    for (const char version : {1, 2, 3})
      EXPECT_TRUE(matches(loaded(npy(text, six, version)), expected)) << text;
  }
  const std::string first = npy(header("<i2", "(2, 3)"), six);
  EXPECT_TRUE(matches(loaded(first + npy(header("|u1", "()"), "\1")), expected));
}

TEST_P(Npy, HoldsComplexNumbersInEitherByteOrder) {
  const Array z = asarray<std::complex<float>>({{1, -2}, {0, 0.5}});
  const std::string little = "\0\0\x80\x3f\0\0\0\xc0\0\0\0\0\0\0\0\x3f"s;
  const std::string big = "\x3f\x80\0\0\xc0\0\0\0\0\0\0\0\x3f\0\0\0"s;
  EXPECT_TRUE(mentions(saved(z), {"'<c8'", "(2,)", little}));
  EXPECT_EQ(bytes_of(loaded(npy(header(">c8", "(2,)"), big))), bytes_of(z));
  const Array wide = astype(stack({z, z * z, -z}), complex128);
  for (const Array& x : {wide, wide.T(), flip(wide), wide[{1, 1}]})
    EXPECT_EQ(bytes_of(loaded(saved(x))), bytes_of(x));
}

TEST_P(Npy, NamesWhatItCannotHold) {
  for (const auto& [type, kind] : {std::pair{"<c32", "long doubles"},
                                   {"|O", "objects"},
                                   {"<U5", "strings"},
                                   {"|S3", "strings"},
                                   {"<M8[ns]", "dates"},
                                   {"<f16", "long doubles"},
                                   {"|V2", "raw bytes"},
                                   {"<i3", "unknown"},
                                   {"", "unknown"}}) {
    write_text(path, npy(header(type, "(0,)")));
    EXPECT_TRUE(throws<TypeError>([&] { oa::load(path); }, {"load", path, type, kind}));
  }
  OA_EXPECT_ERROR(loaded(npy("{'descr': [('a', '<i4')], 'fortran_order': False, 'shape': (0,)}")),
                  TypeError, "structured");
  OA_EXPECT_ERROR(loaded("PK\3\4\x14\0\0\0"s), FileError, ".npz");
  OA_EXPECT_ERROR(loaded("\x1f\x8b\x08"), FileError, "gzip");
  std::string ones;
  for (int axis = 0; axis < 32; ++axis) ones += "1, ";
  EXPECT_EQ(loaded(npy(header("|u1", "(" + ones + ")"), "\1")).ndim(), 32);
  OA_EXPECT_ERROR(loaded(npy(header("|u1", "(" + ones + "1)"), "\1")), ShapeError, "33 axes");
}

TEST_P(Npy, RefusesAWrongSizeBeforeAllocating) {
  const Profile profile;
  const std::string whole = npy(header("<i2", "(2, 3)"), six, 2);
  for (std::size_t size = 6; size < whole.size(); ++size)
    OA_EXPECT_ERROR(loaded(whole.substr(0, size)), FileError, "truncated") << size;
  OA_EXPECT_ERROR(loaded(whole + "\7\7"), FileError, "longer", "12 bytes", "14 follow");
  OA_EXPECT_ERROR(loaded(npy(header("<f8", "(1000000000000,)"), six)), FileError, "truncated",
                  "8000000000000 bytes");
  OA_EXPECT_ERROR(loaded(npy(header("|u1", "(4294967296, 4294967296)"))), ShapeError, "too many");
  OA_EXPECT_ERROR(loaded("\x93NUMPY\2\0\xff\xff\xff\xff{"s), FileError, "4294967295", "65536");
  EXPECT_EQ(profile.report().peak_bytes, 0U);
}

TEST_P(Npy, RefusesADamagedHeader) {
  OA_EXPECT_ERROR(loaded(""), FileError, "empty");
  OA_EXPECT_ERROR(loaded("1,2,3\n"), FileError, "not a .npy file", "1,2,3");
  OA_EXPECT_ERROR(loaded(npy(header("<i2", "(6,)"), six, 4)), FileError, "version 4.0");
  for (const auto& [text, complaint] : std::vector<std::pair<std::string, std::string>>{
           {header("<i2", "(-6,)"), "an extent"},
           {header("<i2", "(99999999999999999999,)"), "an extent"},
           {header("<i2", "(6.0,)"), "expected ')'"},
           {header("<i2", "(2 3)"), "expected ')'"},
           {header("<i2", "(6,)", "'False'"), "True or False"},
           {header("<i2", "(6,), 'shape': (2, 3)"), "repeated key, 'shape'"},
           {header("<i2", "(6,), 'scale': 2"), "'scale'"},
           {header("<i2", "(6,)") + "}", "its end"},
           {"{'descr': '<i2', 'shape': (6,)}", "lacks the key 'fortran_order'"},
           {"{'descr': '<i2", "a string"},
           {"", "expected '{'"}}) {
    write_text(path, npy(text, six));
    EXPECT_TRUE(throws<FileError>([&] { oa::load(path); }, {"load", path, complaint}));
  }
}

}  // namespace
}  // namespace omniarray::test
