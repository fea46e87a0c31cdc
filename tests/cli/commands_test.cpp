// End-to-end tests of the command line.
#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "support/shell.hpp"

namespace worldfarm::test {
namespace {
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class CommandLine : public testing::Test {
 protected:
  /// Expects exit status 0, and returns the standard output.
  std::string expect_success(const std::string& command) const {
    const CommandResult result = sandbox.run(command);
    EXPECT_EQ(result.status, 0) << command << "\n" << result.err;
    return result.out;
  }

  Sandbox sandbox;
};

int count_occurrences(const std::string& text, const std::string& substring) {
  int count = 0;
  for (auto position = text.find(substring); position != std::string::npos;
       position = text.find(substring, position + 1)) {
    ++count;
  }
  return count;
}

TEST_F(CommandLine, InvalidUsageIsReportedBeforeAnythingIsWritten) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "Usage"},
      {"rn", "nearest is run"},
      {"run --sead 1", "nearest is --seed"},
      {"run --seeds 1", "nearest is --seed"},
      {"run -seed 1", "nearest is --seed"},
      {"run --land 130", "land = 130 is out of range; use 0 to 100"},
      {"run --land -5", "out of range"},
      {"run --land", "land"},
      {"run --name --out x", "--name"},
      {"run --size 400 x 400", "size = 400 is not a size"},
      {"run --out ''", "--out is empty"},
      {"run missing.toml", "missing.toml"},
      {"run a b", "unexpected argument b"},
      {"run --topology iso --size 32x33", "odd height"},
      {"run --size 1000000x1000000 --checkpoint.every never", "memory"},
      {"run --ranks 4", "mpirun"},
      {"info", "needs more arguments"},
      {"info . --seed 1", "library"},
      {"resume x --out y", "--rounds"},
      {"tergen t 4", "topology = 4"},
      {"tergen t 3 3", "wrapping = 3"},
      {"tergen t 0 0 8 8", "out of range"},
      {"farm --out x", "add --seeds"},
      {"farm --seeds 1", "add --out"},
      {"farm --seeds 1 --share 3/2 --out x", "--share 3/2"},
      {"farm --seeds 1 --sweep seed=1,2 --out x", "seed cannot be swept"},
      {"farm --repair --until 3 --out x", "omit --until"},
      {"farm --repair --out x", "not a seed library"},
      {"verify", "needs more arguments"},
      {"find x --json --csv", "mutually exclusive"},
      {"find x --land 30", "--land is not an option of find"},
      {"serve --port 65536", "--port = 65536"},
      {"submit info x", "run, resume, refine, export or farm"},
      {"supervise srun -- run", "--out"}};
  for (const auto& [arguments, expected_message] : cases) {
    const CommandResult result = sandbox.run("worldfarm " + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(expected_message)) << arguments;
  }
  EXPECT_EQ(expect_success("ls -A"), "");
}

TEST_F(CommandLine, FlagsOverrideTheManifestAndABooleanFlagConsumesOnlyALiteral) {
  sandbox.write("m.toml", "size = '32x16'\nland = 20\nhills = 10\nformats = []");
  expect_success("worldfarm run --inland-seas m.toml --LAND=45% --centre no --out w");
  EXPECT_THAT(sandbox.read("w/manifest.toml"),
              AllOf(HasSubstr("land = 45\n"), HasSubstr("hills = 10\n"),
                    HasSubstr("inland-seas = true"), HasSubstr("centre = false")));
}

TEST_F(CommandLine, WorldIsReproducedFromItsManifestImageScenarioOrCheckpoint) {
  sandbox.expect_script_passes("cli/scripts/reproduce_world.sh");
}

TEST_F(CommandLine, FinishedWorldIsContinuedRefinedAndExported) {
  sandbox.expect_script_passes("cli/scripts/derive_worlds.sh");
}

TEST_F(CommandLine, DryRunPrintsTheEstimateAndWritesNothing) {
  EXPECT_THAT(expect_success("worldfarm run --size 8192x4096 --ranks 64 --dry-run --out w"),
              AllOf(HasSubstr("emory"), HasSubstr("heckpoint")));
  EXPECT_EQ(expect_success("ls -A"), "");
}

TEST_F(CommandLine, TergenWritesOnlyTheScenarioThatRunWrites) {
  sandbox.write("tergen.sav", "old");
  EXPECT_EQ(expect_success("worldfarm tergen Mars 2 1 32 24 7 40 20 60 70 --freeciv.players 3"),
            "");
  EXPECT_EQ(expect_success("ls -A"), "tergen.sav\n");
  expect_success(
      "worldfarm run --name Mars --topology hex --wrap x --size 32x24 --seed 7 --land 40 "
      "--hills 20 --warmth 60 --wetness 70 --freeciv.players 3 --out w");
  EXPECT_EQ(sandbox.read("tergen.sav"), sandbox.read("w/world.sav"));
}

TEST_F(CommandLine, TergenHasTergensDefaultsAndExtendedTopologies) {
  expect_success("worldfarm tergen");
  const std::string default_scenario = sandbox.read("tergen.sav");
  expect_success("rm tergen.sav");
  expect_success("worldfarm tergen Tergen 3 2 64 128 1 33 30 50 50");
  EXPECT_EQ(sandbox.read("tergen.sav"), default_scenario);
  for (const std::string topology : {"10", "11", "12", "13"}) {
    expect_success("worldfarm tergen t " + topology + " 0 16 16");
    EXPECT_THAT(sandbox.read("tergen.sav"), HasSubstr("rulesetdir=\"hh\"")) << topology;
  }
}

TEST_F(CommandLine, ErrorOnAllRanksIsReportedOnce) {
  const CommandResult result = sandbox.run("mpirun -n 3 worldfarm run --land 130");
  EXPECT_EQ(result.status, 2);
  EXPECT_EQ(count_occurrences(result.err, "out of range"), 1) << result.err;
}

TEST_F(CommandLine, ErrorOnOneRankAbortsAllRanks) {
  for (const char* ranks : {"worldfarm run --land 130 : -n 1 worldfarm run",
                            "worldfarm run : -n 1 worldfarm run --land 130"}) {
    const CommandResult result = sandbox.run(std::string("mpirun -n 1 ") + ranks, 60);
    EXPECT_EQ(result.status, 2) << ranks;
    EXPECT_EQ(count_occurrences(result.err, "out of range"), 1) << result.err;
  }
}

TEST_F(CommandLine, ProgressIsABarOnATerminalAndLinesInALog) {
  const std::string command = "worldfarm run --size 32x16 --rounds 1000000 --time-limit 1.5s";
  const CommandResult logged = sandbox.run(command + " --out logged");
  EXPECT_THAT(logged.err,
              AllOf(HasSubstr("of 1000000, "), HasSubstr(" left\n"), Not(HasSubstr("\r"))));
  EXPECT_EQ(logged.out, "");
  EXPECT_THAT(sandbox.run("script -qc '" + command + " --out terminal' /dev/null").out,
              AllOf(HasSubstr("\r["), HasSubstr(".] round ")));
}

TEST_F(CommandLine, WriteErrorOnStandardOutputIsAFailure) {
  EXPECT_EQ(sandbox.run("worldfarm --version >/dev/full").status, 1);
  EXPECT_EQ(sandbox.run("worldfarm run --help >/dev/full").status, 1);
}

TEST_F(CommandLine, SettingsReferenceIsUpToDate) {
  EXPECT_EQ(expect_success("worldfarm help --as markdown"),
            sandbox.read(get_source_directory() / "docs/settings.md"))
      << "run: worldfarm help --as markdown > docs/settings.md";
}

TEST_F(CommandLine, BashCompletesCommandsFlagsAndChoices) {
  const auto complete = [&](const std::vector<std::string>& arguments) {
    return sandbox.expect_script_passes("cli/scripts/complete.sh", arguments);
  };
  EXPECT_EQ(complete({"ref"}), "refine\n");
  EXPECT_EQ(complete({"ver"}), "verify\n");
  EXPECT_EQ(complete({"run", "--topo"}), "--topology\n");
  EXPECT_EQ(complete({"run", "--topology", "iso"}), "iso iso-hex\n");
  EXPECT_EQ(complete({"submit", "run", "--wet"}), "--wetness\n");
  EXPECT_EQ(complete({"run", "--formats", "map,freec"}), "map,freeciv\n");
}

}  // namespace
}  // namespace worldfarm::test
