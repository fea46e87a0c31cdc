// Atomic writes, bounded reads and directory locks.
#include <gmock/gmock.h>

#include <filesystem>
#include <stdexcept>

#include "support/shell.hpp"
#include "worldfarm/util/directory_lock.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::storage {
namespace {
namespace fs = std::filesystem;
using test::Sandbox;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Files, FailedWriteKeepsTheOldFileAndRemovesTheTemporary) {
  const Sandbox sandbox;
  sandbox.write("a.txt", "old");
  const auto fail_midway = [](const fs::path& file) {
    write_file(file, "ne");
    throw std::runtime_error("cannot write " + file.string());
  };
  EXPECT_THAT([&] { write_atomically(sandbox / "a.txt", fail_midway); },
              ThrowsMessage<std::runtime_error>(HasSubstr("a.txt")));
  EXPECT_EQ(sandbox.read("a.txt"), "old");
  EXPECT_EQ(sandbox.run("ls -A").out, "a.txt\n");
}

TEST(Files, DirectoryIsReplacedAtomically) {
  const Sandbox sandbox;
  sandbox.write("tiles/old", "1");
  write_atomically(sandbox / "tiles", [](const fs::path& directory) {
    fs::create_directory(directory);
    write_file(directory / "new", "2");
  });
  EXPECT_EQ(sandbox.run("ls -A . tiles").out, ".:\ntiles\n\ntiles:\nnew\n");
}

TEST(Files, SizeLimitAppliesToDeviceFiles) {
  EXPECT_THROW(read_file("/dev/zero", 1000), UsageError);
}

TEST(Files, DirectoryLockIsExclusiveUntilReleased) {
  const Sandbox sandbox;
  {
    const DirectoryLock lock(sandbox / "run");
    EXPECT_TRUE(DirectoryLock::is_held(sandbox / "run"));
    EXPECT_THAT([&] { const DirectoryLock second(sandbox / "run"); },
                ThrowsMessage<std::runtime_error>(HasSubstr("in use")));
    EXPECT_TRUE(DirectoryLock::is_held(sandbox / "run"));
  }
  EXPECT_FALSE(DirectoryLock::is_held(sandbox / "run"));
  EXPECT_TRUE(fs::is_empty(sandbox / "run"));
}

}  // namespace
}  // namespace worldfarm::storage
