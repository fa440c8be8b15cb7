#include <atomic>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include <semspace/mpi/mpi.hpp>

#include "mpi/world.hpp"
#include "support/files.hpp"
#include "text/oracle.hpp"

namespace {

ss::Corpus share_of(const Sentences& sentences, int idle = -1) {
  Sentences share;
  for (ss::Index i = 0; const auto& sentence : sentences) {
    if (dealt_to(i++, idle) == world().rank()) share.push_back(sentence);
  }
  return ss::make_corpus(std::move(share));
}

void check_is_share(const ss::SparseMatrix<>& share, const ss::SparseMatrix<>& whole,
                    double tolerance = 0) {
  REQUIRE(share.col_labels() == whole.col_labels());
  const auto expected = ss::filter_rows(whole, [&](const std::string& word) {
    return whole.row_labels().position(word) % world().size() == world().rank();
  });
  REQUIRE(share.row_labels() == expected.row_labels());
  CHECK(share.entry_count() == expected.entry_count());
  const Eigen::MatrixXd values = expected.values();
  CHECK((Eigen::MatrixXd(share.values()) - values).norm() <= tolerance * values.norm());
}

}  // namespace

TEST_CASE("The vocabulary is that of one process") {
  const Sentences sentences = random_sentences(300, 12, 200);
  const ss::VocabularyOptions options{.min_count = 3, .max_words = 90, .stop_words = {"w1"}};
  const auto whole = ss::build_vocabulary(ss::make_corpus(sentences), options);
  const int idle = GENERATE(-1, 0, 1);
  const auto shared = ss::mpi::build_vocabulary(world(), share_of(sentences, idle), options);
  CHECK(shared.words() == whole.words());
  CHECK(shared.counts() == whole.counts());
  CHECK(shared.corpus_tokens() == whole.corpus_tokens());
}

TEST_CASE("Each rank has its rows of one process's counts and PPMI, also with an empty share") {
  using enum ss::WindowWeights;
  const Sentences sentences = random_sentences(400, 15, GENERATE(2, 80));  // 2 leaves a rank no row
  const int idle = GENERATE(-1, 0, 1);
  const ss::CooccurrenceOptions options{
      .window = 3,
      .min_count = 4,
      .weights = GENERATE(as<ss::WindowWeights>{}, flat, linear, harmonic),
      .side = GENERATE(ss::WindowSide::both, ss::WindowSide::left)};
  const auto whole = ss::cooccurrence(ss::make_corpus(sentences), options);
  const auto share = ss::mpi::cooccurrence(world(), share_of(sentences, idle), options);
  check_is_share(share, whole, options.weights == harmonic ? 1e-13 : 0);
  check_is_share(ss::mpi::ppmi(world(), share, {.shift = 0.9}), ss::ppmi(whole, {.shift = 0.9}),
                 1e-12);
}

TEST_CASE("Counting in many rounds, on threads, changes nothing") {
  const Sentences sentences = random_sentences(4000, 30, GENERATE(12, 400));
  const ss::CooccurrenceOptions options{.weights = ss::WindowWeights::linear, .threads = 2};
  const ss::Corpus share = share_of(sentences, GENERATE(-1, 0));
  const auto vocabulary = ss::mpi::build_vocabulary(world(), share);
  check_is_share(ss::detail::count_shares(world(), share, vocabulary, options, 20'000),
                 ss::cooccurrence(ss::make_corpus(sentences), options));
}

TEST_CASE("Subsampling keeps as much as it does in one process") {
  const Sentences sentences = random_sentences(3000, 30, 50);
  const ss::CooccurrenceOptions options{.subsample = 5e-3};
  const double whole = ss::cooccurrence(ss::make_corpus(sentences), options).values().sum();
  const double own = ss::mpi::cooccurrence(world(), share_of(sentences), options).values().sum();
  CHECK(sum_over_ranks(static_cast<ss::Index>(own)) == Approx(whole).epsilon(0.05));
}

TEST_CASE("Files are shared out by whole lines") {
  const ScratchFolder scratch;  // each rank writes the same files for itself
  std::filesystem::create_directory(scratch / "all");
  const std::string line_end = GENERATE("\n", "\r\n", "\r");
  std::string text = "\xEF\xBB\xBF";
  for (const char c : as_lines(random_sentences(GENERATE(1, 3000), 40, 60))) {
    text += c == '\n' ? line_end : std::string(1, c);
  }
  std::ofstream(scratch / "all/a.txt", std::ios::binary) << text;
  std::ofstream(scratch / "all/b.txt", std::ios::binary) << "";
  std::ofstream(scratch / "all/c.txt", std::ios::binary) << "no line end";

  const ss::Index size = std::ssize(text);
  for (const auto& [name, bytes] :
       {std::pair{"all", size + 11}, {"all/a.txt", size}, {"all/c.txt", 11}}) {
    const ss::Corpus share = ss::mpi::read_corpus(world(), scratch / name);
    CHECK(sum_over_ranks(share.bytes()) == bytes);
    CHECK(share.bytes() < bytes / world().size() + 200);
    check_is_share(ss::mpi::cooccurrence(world(), share),
                   ss::cooccurrence(ss::read_corpus(scratch / name)));
  }
}

TEST_CASE("Word vectors are those of one process") {
  const auto path = project_file("data/corpus.txt");
  const ss::WordVectorOptions options{.dimensions = 8, .min_count = 2, .tolerance = 1e-5};
  const auto words = ss::mpi::word_vectors(world(), ss::mpi::read_corpus(world(), path), options);
  REQUIRE(words.has_value() == (world().rank() == 0));
  if (!words) return;
  const auto whole = ss::word_vectors(ss::read_corpus(path), options);
  REQUIRE(words->labels() == whole.labels());
  CHECK(words->values().isApprox(whole.values(), 1e-3F));
}

TEST_CASE("A fault in one rank's text or options reaches every rank") {
  const Sentences sentences = random_sentences(2000, 15, 50);
  const ss::Corpus share = share_of(sentences);

  SECTION("A file that one rank lacks") {
    const auto path = project_file(is_last_rank() ? "data/absent.txt" : "data/corpus.txt");
    CHECK_THROWS_WITH(ss::mpi::read_corpus(world(), path), blames_last_rank("absent.txt"));
  }
  SECTION("Binary data") {
    const auto corpus =
        ss::read_corpus(text_input(std::string("a b\nc") + (is_last_rank() ? '\0' : 'd')));
    CHECK_THROWS_WITH(ss::mpi::cooccurrence(world(), corpus), blames_last_rank("a NUL byte"));
  }
  SECTION("A stop while the others exchange counts") {
    const auto stop = [](const ss::Progress& at) {
      return at.stage != "counting" || !is_last_rank();
    };
    CHECK_THROWS_WITH(ss::mpi::cooccurrence(world(), share, {.progress = stop}),
                      blames_last_rank("counting was stopped"));
  }
  SECTION("No text at all") {
    CHECK(ss::mpi::cooccurrence(world(), share_of({})).cols() == 0);
    CHECK_THROWS_WITH(ss::mpi::word_vectors(world(), share_of({})), mentions("holds no words"));
  }
  if (world().size() == 1) return;
  SECTION("Other files") {
    const auto path = project_file(is_last_rank() ? "data/mammals.tsv" : "data/corpus.txt");
    CHECK_THROWS_WITH(ss::mpi::read_corpus(world(), path), blames_last_rank("the corpus's files"));
  }
  SECTION("Another window") {
    CHECK_THROWS_WITH(ss::mpi::cooccurrence(world(), share, {.window = is_last_rank() ? 2 : 3}),
                      blames_last_rank("window"));
  }
}

// CTest runs this alone, because MPI starts only once.
TEST_CASE("MPI without support for threads gets one thread", "[.single]") {
  int granted = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SINGLE, &granted);
  {
    ss::mpi::Ranks ranks;
    std::atomic<bool> on_other_thread = false;
    const auto watchful = [&, caller = std::this_thread::get_id()](std::string_view line,
                                                                   const ss::TokenSink& emit) {
      if (std::this_thread::get_id() != caller) on_other_thread = true;
      ss::WhitespaceTokenizer{}(line, emit);
    };
    const auto share = ss::make_corpus({as_lines(random_sentences(20'000, 20, 100))}, watchful);
    CHECK(ss::mpi::cooccurrence(ranks, share, {.threads = 4}).cols() == 100);
    ss::mpi::word_vectors(ranks, share, {.dimensions = 5, .threads = 4});
    if (granted == MPI_THREAD_SINGLE) {
      CHECK(ranks.allowed_threads(0) == 1);
      CHECK_FALSE(on_other_thread);
    }
  }
  MPI_Finalize();
}
