// Small: 1,000 lines, or 100 vectors of 100. Large: 200,000 lines, or 5,000 vectors of 100. WordNet
// is the real one. Writers write to /dev/null, so that the disk is not timed.

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

#include <zlib.h>

#include <semspace/io/conceptnet.hpp>
#include <semspace/io/divisi_graph.hpp>
#include <semspace/io/gzip.hpp>
#include <semspace/io/hierarchy_table.hpp>
#include <semspace/io/matrix_market.hpp>
#include <semspace/io/network_table.hpp>
#include <semspace/io/npy.hpp>
#include <semspace/io/poincare_points.hpp>
#include <semspace/io/ratings_table.hpp>
#include <semspace/io/vectors.hpp>
#include <semspace/io/wordnet.hpp>

#include "../support/inputs.hpp"
#include "../support/operations.hpp"

namespace {

namespace ss = semspace;
using bench::Timer;
using ss::Index;
using Path = std::filesystem::path;

constexpr const char* nowhere = "/dev/null";

Index line_count(const Timer& timer) { return timer.pick(1'000, 200'000); }

template <class Read>
void time_read(const Timer& timer, std::string_view name, const Path& path, const Read& read) {
  timer.time(name, [&] { return read(path); });
}

/// Also writes the file `name`, for the readers.
template <class Write>
Path time_write(const Timer& timer, std::string_view operation, std::string_view name,
                const Write& write) {
  Path path = timer.file(name);
  write(path);
  timer.time(operation, [&] { write(nowhere); });
  return path;
}

/// A line for each edge of a network, as `format(source, relation, target, weight)` gives it.
template <class Format>
Path edge_file(const Timer& timer, std::string_view name, const ss::Network& network,
               std::string_view header, const Format& format) {
  std::ofstream file(timer.file(name));
  file << header;
  for (const auto& edge : network.edges()) {
    const auto [source, relation, target, weight] = network.named(edge);
    file << format(std::string(source), std::string(relation), std::string(target),
                   std::to_string(weight).substr(0, 4))
         << '\n';
  }
  return timer.file(name);
}

Index count_lines(const ss::Input& input) {
  Index count = 0;
  for (ss::LineReader lines(input); lines.next();) ++count;
  return count;
}

void plain_text(const Timer& timer) {
  const Path path = timer.file("lines.txt");
  bench::write_corpus(path, 10 * line_count(timer));
  time_read(timer, "`LineReader`", path, count_lines);

  std::ifstream file(path);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  gzFile packed = gzopen(timer.file("lines.gz").c_str(), "wb");
  gzwrite(packed, text.data(), static_cast<unsigned>(text.size()));
  gzclose(packed);
  timer.time("`LineReader` through `gzip`",
             [&, gz = timer.file("lines.gz")] { return count_lines(ss::gzip(gz)); });

  const auto labels = bench::words(line_count(timer));
  const Path list = time_write(timer, "`write_labels`", "labels.txt",
                               [&](const Path& to) { ss::write_labels(to, labels); });
  time_read(timer, "`read_labels`", list, [](const Path& from) { return ss::read_labels(from); });
}

void networks(const Timer& timer) {
  using Text = const std::string&;
  const auto network = bench::network(line_count(timer));
  const Path table = time_write(timer, "`write_tsv`, network", "network.tsv",
                                [&](const Path& to) { ss::write_tsv(to, network); });
  time_read(timer, "`read_network`", table,
            [](const Path& from) { return ss::read_network(from); });

  const auto assertion = [](Text a, Text r, Text b, Text weight) {
    return "/a/[/r/" + r + "/,/c/en/" + a + "/n/,/c/en/" + b + "/]\t/r/" + r + "\t/c/en/" + a +
           "/n\t/c/en/" + b +
           "\t{\"dataset\": \"/d/words/en\", \"license\": \"cc:by/4.0\", \"sources\": "
           "[{\"contributor\": \"/s/resource/words/en\", \"process\": \"/s/process/parser/2\"}], "
           "\"weight\": " +
           weight + '}';
  };
  time_read(timer, "`read_conceptnet`", edge_file(timer, "conceptnet.csv", network, "", assertion),
            [](const Path& from) { return ss::read_conceptnet(from); });
  const auto divisi = [](Text a, Text r, Text b, Text score) {
    return a + '\t' + b + "\t{'freq': 5, 'score': " + score + ", 'rel': u'" + r + "'}";
  };
  time_read(timer, "`read_divisi_graph`", edge_file(timer, "divisi.graph", network, "", divisi),
            [](const Path& from) { return ss::read_divisi_graph(from); });
  const auto rating = [](Text a, Text r, Text b, Text value) {
    return a + ",right," + r + ',' + b + ',' + value;
  };
  time_read(
      timer, "`read_ratings`",
      edge_file(timer, "ratings.csv", network, "concept,side,relation,other,rating\n", rating),
      [](const Path& from) { return ss::read_ratings(from); });
}

void hierarchies(const Timer& timer) {
  const ss::Hierarchy<> tree(bench::hierarchy_pairs(line_count(timer)));
  const Path table = time_write(timer, "`write_tsv`, hierarchy", "tree.tsv",
                                [&](const Path& to) { ss::write_tsv(to, tree); });
  time_read(timer, "`read_related_pairs`", table,
            [](const Path& from) { return ss::read_related_pairs(from); });
  time_read(timer, "`read_hierarchy`, with its closure", table,
            [](const Path& from) { return ss::read_hierarchy(from); });

  const Path folder = SEMSPACE_WORDNET_DIR;
  if (timer.size == "small" || !exists(folder)) return;
  timer.time("`read_wordnet`", [&] { return ss::read_wordnet(folder); });
}

template <ss::Real Scalar>
void matrices(const Timer& timer) {
  using Text = std::string;
  const Index entries = line_count(timer);
  const auto sparse = bench::sparse_matrix<Scalar>(entries / 10, entries / 10, entries);
  const Text scalar(timer.scalar);
  const Path table = time_write(timer, "`write_tsv`, sparse", "cells.tsv." + scalar,
                                [&](const Path& to) { ss::write_tsv(to, sparse); });
  time_read(timer, "`read_matrix_table`", table,
            [](const Path& from) { return ss::read_matrix_table<Text, Text, Scalar>(from); });
  const Path market = time_write(timer, "`write_matrix_market`", scalar + ".mtx",
                                 [&](const Path& to) { ss::write_matrix_market(to, sparse); });
  time_read(timer, "`read_matrix_market`", market,
            [](const Path& from) { return ss::read_matrix_market<Scalar>(from); });
}

template <ss::Real Scalar>
void vectors(const Timer& timer) {
  const auto dense = bench::dense_matrix<Scalar>(timer.pick(100, 5'000), 100);
  const ss::Embedding<std::string, Scalar> words(dense);
  const auto read = [](const Path& from) { return ss::read_vectors<Scalar>(from); };
  timer.share("vectors", dense.values());
  timer.share_lines("words", words.labels());
  time_write(timer, "`write_tsv`, dense", "grid.tsv",
             [&](const Path& to) { ss::write_tsv(to, dense); });
  time_read(timer, "`read_vectors`, text",
            time_write(timer, "`write_word2vec_text`", std::string(timer.scalar) + ".vec",
                       [&](const Path& to) { ss::write_word2vec_text(to, words); }),
            read);
  time_read(timer, "`read_npy`",
            time_write(timer, "`write_npy`", std::string(timer.scalar) + ".npy",
                       [&](const Path& to) { ss::write_npy(to, words); }),
            [](const Path& from) { return ss::read_npy<Scalar>(from); });
  if constexpr (std::same_as<Scalar, float>) {
    time_write(timer, "`write_word2vec_binary`", "vectors.bin",
               [&](const Path& to) { ss::write_word2vec_binary(to, words); });
  } else {
    const ss::PoincareEmbedding<> ball(words.labels(), dense.values() / 20);
    ss::write_word2vec_text(timer.file("ball.vec"), ball);
    time_read(timer, "`read_poincare`", timer.file("ball.vec"),
              [](const Path& from) { return ss::read_poincare(from); });
  }
  if (exists(timer.file("vectors.bin"))) {
    time_read(timer, "`read_vectors`, binary", timer.file("vectors.bin"), read);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Sweep sweep(argc, argv);
  sweep.run(plain_text);
  sweep.run(networks);
  sweep.run(hierarchies);
  sweep.run(matrices<float>, matrices<double>);
  sweep.run(vectors<float>, vectors<double>);
  return 0;
}
