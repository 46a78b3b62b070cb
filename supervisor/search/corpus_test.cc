#include "supervisor/search/corpus.h"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <atomic>
#include <csignal>

#include "base/errors.h"
#include "base/files.h"
#include "base/process.h"
#include "base/scratch.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

class CorpusTest : public testing::Test {
 protected:
  const ScratchFolder scratch;
  const Corpus corpus{scratch.path() / "a corpus"};
};

TEST_F(CorpusTest, NamesNeverChange) {
  EXPECT_EQ(corpus.PathOf("bridgefuzz 1\n").filename(), "526cf0bef8976c00.case");
}

TEST_F(CorpusTest, ConcurrentWritersLeaveOnlyWholeEntries) {
  ParallelFor(400, 8, [this](size_t i) {
    corpus.Add(std::string(20'000, static_cast<char>('a' + i % 20)));
    for (const fs::path& entry : corpus.Entries()) EXPECT_EQ(fs::file_size(entry), 20'000U);
  });
  EXPECT_EQ(corpus.Entries().size(), 20U);
}

TEST_F(CorpusTest, AFailedWriteLeavesNothing) {
  rlimit before = {};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small = {100, before.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THROW(corpus.Add(std::string(200, 'x')), HarnessError);
  setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_TRUE(fs::is_empty(corpus.folder()));
}

TEST_F(CorpusTest, AnEntryThatIsSetAsideIsKeptButNotListed) {
  EXPECT_TRUE(corpus.Add("x"));
  EXPECT_FALSE(corpus.Add("x"));
  corpus.SetAside(corpus.PathOf("x"));
  corpus.SetAside(corpus.PathOf("x"));  // As another run might.
  EXPECT_TRUE(corpus.Entries().empty());
  EXPECT_EQ(corpus.CountSetAside(), 1U);
}

TEST_F(CorpusTest, RefusesTheCommittedFoldersEvenThroughALink) {
  fs::create_directory_symlink(Root() / "corpora", scratch.path() / "link");
  EXPECT_THROW(Corpus(scratch.path() / "link" / "seeds"), InputError);
}

}  // namespace

}  // namespace bridgefuzz
