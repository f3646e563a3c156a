// The random programs themselves: what they reach, how they shrink, and the C++ that they print.
#include <gtest/gtest.h>

#include <regex>
#include <set>

#include "conformance/programs/program.hpp"
#include "support/checks.hpp"
#include "support/processes.hpp"

namespace omniarray::test {
namespace {

namespace fs = std::filesystem;

const Recipe& everything() {
  static const Recipe recipe = {.shapes = {{7}, {4, 6}, {2, 3, 4}},
                                .dtypes = every_dtype,
                                .families = whole_library,
                                .wraps = true,
                                .launches = true};
  return recipe;
}

std::ptrdiff_t line_count(const std::string& text) { return std::ranges::count(text, '\n'); }

/// The names in `text` that a bracket follows.
std::set<std::string> calls_in(const std::string& text) {
  std::set<std::string> names;
  std::string name;
  for (const char c : text) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_') {
      name += c;
    } else if (const std::string ended = std::exchange(name, {}); c == '(' || c == '<') {
      names.insert(ended);
    }
  }
  return names;
}

/// Enough programs to hold each call that a thousand of them make.
std::vector<std::string> varied_programs() {
  std::vector<std::string> texts;
  std::set<std::string> seen;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    const std::string text = Program(everything(), seed).text();
    const std::size_t before = seen.size();
    seen.merge(calls_in(text));
    if (seen.size() > before) texts.push_back(text);
  }
  return texts;
}

Outcome compile(const fs::path& folder, const std::vector<std::string>& bodies,
                const std::vector<std::string>& options) {
  std::string text =
      "#include <iostream>\n#include <omniarray/omniarray.hpp>\n"
      "using namespace omniarray;\nint main() {\n";
  for (const std::string& body : bodies) text += "{\n" + body + "}\n";
  write_text(folder / "pasted.cpp", text + "}\n");
  const std::string core = OA_SOURCE_DIR "/core/";
  std::vector<std::string> command = {OA_COMPILER, "-std=c++20", folder / "pasted.cpp",
                                      "-I" + core + "include", "-I" + core + "abi"};
  command.insert(command.end(), options.begin(), options.end());
  return Process(command, {}).finish();
}

TEST(RandomPrograms, CallEveryArrayFunctionAndPrintValidCpp) {
  const std::vector<std::string> texts = varied_programs();
  // These give no array, are what `asarray` calls, or have no oracle for their bits.
  std::set<std::string> reached = {"broadcast_shapes", "from_bytes", "normal", "fill_normal"};
  for (const std::string& text : texts) reached.merge(calls_in(text));

  const std::regex declaration(R"(OA_API [\w:<>]+ (\w+)\()");
  for (const char* header :
       {"creation", "elementwise", "float_parts", "half_turns", "histogram", "indexing",
        "linear_algebra", "manipulation", "reductions", "sorting"}) {
    const std::string text =
        read_text(fs::path(OA_SOURCE_DIR "/core/include/omniarray") / header += ".hpp");
    std::sregex_iterator match(text.begin(), text.end(), declaration);
    EXPECT_NE(match, std::sregex_iterator()) << header;
    for (; match != std::sregex_iterator(); ++match) {
      EXPECT_TRUE(reached.contains(match->str(1))) << "no program calls " << match->str(1);
    }
  }

  // Each program lists its inputs, except for the few that are large.
  std::vector<std::string> listed = texts;
  std::erase_if(listed, [](const std::string& text) { return mentions(text, {"test::Model"}); });
  EXPECT_GT(listed.size(), texts.size() / 4);
  const ScratchFolder folder;
  const Outcome outcome = compile(folder.path(), listed, {"-fsyntax-only"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST(RandomPrograms, AreRepeatedByTheirChoices) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const Program program(everything(), seed);
    EXPECT_EQ(Program(everything(), program.choices()).text(), program.text());
  }
}

TEST(RandomPrograms, ShrinkToWhatMakesThemFail) {
  const auto fails = [](const Program& program) {
    return static_cast<bool>(mentions(program.text(), {"cumulative_sum(", " -= "}));
  };
  std::vector<std::ptrdiff_t> before;
  std::vector<std::ptrdiff_t> after;
  for (std::uint64_t seed = 0; after.size() < 21; ++seed) {
    const Program program(everything(), seed);
    if (!fails(program)) continue;
    const Program simplest = shrunk(everything(), program, fails, std::chrono::hours(1));
    EXPECT_TRUE(fails(simplest));
    before.push_back(line_count(program.text()));
    after.push_back(line_count(simplest.text()));
  }
  // Two lines would do. The search is local, so now and then it stops at a few more.
  std::ranges::sort(after);
  EXPECT_LE(after[after.size() / 2], 3);
  EXPECT_LE(after.back(), 8);
  EXPECT_GE(std::ranges::min(before), 20);
}

TEST(RandomPrograms, PrintAShortProgramThatShowsAPluginsFault) {
  const fs::path plugins = build_tree() / "lib/test-faults/ignores_offset";
  const Outcome kit =
      Process({build_tree() / "bin/oa-conformance", "--plugin",
               plugins / "omniarray_ignores_offset.so", "--gtest_filter=RandomPrograms.ViewsAnd*"},
              {"OMNIARRAY_TEST_PROGRAMS=10"})
          .finish();
  ASSERT_EQ(kit.status, 1) << kit.out;
  std::smatch parts;
  ASSERT_TRUE(std::regex_search(kit.out, parts, std::regex("PROGRAMS=1\n((  .*\n)+)At std::cout")))
      << kit.out;
  EXPECT_LE(line_count(parts.str(1)), 5) << kit.out;

  const ScratchFolder folder;
  const std::string libraries = build_tree() / "lib";
  const Outcome built = compile(
      folder.path(), {parts.str(1)},
      {"-o", folder.path() / "pasted", "-L" + libraries, "-lomniarray", "-Wl,-rpath," + libraries});
  ASSERT_EQ(built.status, 0) << built.err;
  const auto output_on = [&](const std::string& backend) {
    const Outcome run =
        Process({folder.path() / "pasted"}, {"OMNIARRAY_BACKEND=" + backend, "OMNIARRAY_POISON=1",
                                             "OMNIARRAY_PLUGIN_PATH=" + plugins.string()})
            .finish();
    EXPECT_EQ(run.status, 0) << run.err;
    return run.out;
  };
  EXPECT_NE(output_on("ignores_offset"), output_on("serial")) << kit.out;
}

}  // namespace
}  // namespace omniarray::test
