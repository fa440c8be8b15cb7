// Small: 2,000 dimensions and 50 items. Large: 30,000 and 1,000. Bundles are sums of 9 and of 99
// items, structures have as many terms, and batches have 32 queries.

#include <cstdint>
#include <fstream>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include <semspace/vsa/channel_encoder.hpp>
#include <semspace/vsa/classifier.hpp>
#include <semspace/vsa/eigen.hpp>
#include <semspace/vsa/graph.hpp>
#include <semspace/vsa/item_memory.hpp>
#include <semspace/vsa/ngram_encoder.hpp>
#include <semspace/vsa/projection.hpp>
#include <semspace/vsa/record.hpp>
#include <semspace/vsa/resonator.hpp>
#include <semspace/vsa/sequence.hpp>
#include <semspace/vsa/set.hpp>
#include <semspace/vsa/tree.hpp>

#include "../support/inputs.hpp"
#include "../support/operations.hpp"

namespace {

namespace ss = semspace;
using ss::Index;

ss::ItemMemory<int> memory_of(int count, int dimensions, std::uint64_t seed) {
  ss::ItemMemory<int> memory(dimensions, seed);
  for (int label = 0; label < count; ++label) memory.add(label);
  return memory;
}

struct Items {
  explicit Items(const bench::Timer& timer)
      : dimensions(timer.pick(2'000, 30'000)),
        count(timer.pick(50, 1'000)),
        terms(timer.pick(9, 99)),
        memory(memory_of(count, dimensions, 3)) {
    for (const int label : memory.labels()) all.push_back(memory[label]);
  }

  [[nodiscard]] ss::Bundle sum_from(Index first) const {
    return ss::bundle(std::span(all).subspan(first, terms));
  }

  int dimensions;
  int count;
  int terms;
  Index row = dimensions / 8;  // The bytes of a hypervector,
  Index planes = 8 * row;      // and about those of a bundle.
  ss::ItemMemory<int> memory;
  std::vector<ss::Hypervector> all;
};

void share_items(const bench::Timer& timer) {
  std::ofstream file(timer.file("hypervectors"), std::ios::binary);
  for (const ss::Hypervector& item : Items(timer).all) {
    const auto bytes = std::as_bytes(item.words());
    file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  }
}

void algebra(const bench::Timer& timer) {
  const Items in(timer);
  const ss::Hypervector& a = in.all[0];
  const ss::Hypervector& b = in.all[1];
  const ss::Bundle x = in.sum_from(0);
  const ss::Bundle y = in.sum_from(5);
  ss::Random random(1);
  timer.time("`Hypervector::random`", in.row,
             [&] { return ss::Hypervector::random(in.dimensions, random); });
  timer.time("`a * b`", 3 * in.row, [&] { return a * b; });
  timer.time("`a + b`", 5 * in.row, [&] { return a + b; });
  timer.time("`a - b`", 5 * in.row, [&] { return a - b; });
  timer.time("`-a`", 2 * in.row, [&] { return -a; });
  timer.time("`bundle` of all items", in.count * in.row, [&] { return ss::bundle(in.all); });
  timer.time("`sum * a`", 2 * in.planes, [&] { return x * a; });
  timer.time("`sum * sum`", 4 * in.planes, [&] { return x * y; });
  timer.time("`sum + sum`", 3 * in.planes, [&] { return x + y; });
  timer.time("`-sum`", 2 * in.planes, [&] { return -x; });
  timer.time("`1000 * sum`", 3 * in.planes, [&] { return 1000 * x; });
  ss::Bundle running = x;
  timer.time("`sum += a`, then `-=`", 4 * in.planes, [&] { (running += a) -= a; });
  timer.time("`sign`", in.planes, [&] { return ss::sign(x); });
  timer.time("`dot(a, b)`", 2 * in.row, [&] { return ss::dot(a, b); });
  timer.time("`dot(sum, a)`", in.planes, [&] { return ss::dot(x, a); });
  timer.time("`dot(sum, sum)`", 2 * in.planes, [&] { return ss::dot(x, y); });
  timer.time("`cosine(sum, sum)`", 2 * in.planes, [&] { return ss::cosine(x, y); });
  timer.time("`rotate(a)`", 2 * in.row, [&] { return ss::rotate(a, 777); });
  timer.time("`rotate(sum)`", 2 * in.planes, [&] { return ss::rotate(x, 777); });
  timer.time("`Permutation`", 32 * in.row, [&] { return ss::Permutation(in.dimensions, 1); });
  timer.time("`permute(a)`", 32 * in.row, [&] { return in.memory.permute(a); });
  timer.time("`unpermute(sum)`", 32 * in.row, [&] { return in.memory.unpermute(x); });
  timer.time("`unpermute(sum, 3)`", 32 * in.row, [&] { return in.memory.unpermute(x, 3); });

  const auto components = x.components();
  timer.time("`components`", 64 * in.row, [&] { return x.components(); });
  timer.time("`Bundle` from components", 64 * in.row, [&] { return ss::Bundle(components); });
}

template <ss::Real Scalar>
void conversions(const bench::Timer& timer) {
  const Items in(timer);
  const ss::Bundle sum = in.sum_from(0);
  const auto signs = ss::to_eigen<Scalar>(in.all[0]);
  const auto sums = ss::to_eigen<Scalar>(sum);
  const Index bytes = in.dimensions * static_cast<Index>(sizeof(Scalar));
  timer.time("`to_eigen(a)`", bytes, [&] { return ss::to_eigen<Scalar>(in.all[0]); });
  timer.time("`to_eigen(sum)`", bytes, [&] { return ss::to_eigen<Scalar>(sum); });
  timer.time("`to_hypervector`", bytes, [&] { return ss::to_hypervector(signs); });
  timer.time("`to_bundle`", bytes, [&] { return ss::to_bundle(sums); });

  const auto points = bench::dense_matrix<Scalar>(4 * in.count, 100);
  const ss::Embedding<std::string, Scalar> words(points.row_labels(), points.values());
  timer.share("projected", points.values());
  timer.time("`to_item_memory`, 4 × items × 100", 4 * in.count * in.row,
             [&] { return ss::to_item_memory(words, {.dimensions = in.dimensions}); });
}

void searches(const bench::Timer& timer) {
  const Items in(timer);
  const Index bytes = in.count * in.row;
  const ss::Bundle sum = in.sum_from(0);
  const ss::Hypervector noisy = ss::sign(sum);
  const auto batch = std::span(in.all).first(32);
  timer.time("`ItemMemory::add` each", bytes,
             [&] { return memory_of(in.count, in.dimensions, 1); });
  timer.time("`memory[label]`", 2 * in.row, [&] { return in.memory[7]; });
  timer.time("`winner(a)`", bytes, [&] { return in.memory.winner(noisy); });
  timer.time("`recognize(sum)`", bytes, [&] { return in.memory.recognize(sum); });
  timer.time("`nearest(a, 10)`", bytes, [&] { return in.memory.nearest(noisy, 10); });
  timer.time("`winners`", bytes, [&] { return in.memory.winners(batch); });

  constexpr int classes = 20;
  ss::Classifier<int> classifier(in.dimensions);
  for (int label = 0; label < classes; ++label) {
    classifier.learn(label, in.sum_from(label), 100);
    classifier.learn(label, in.sum_from(label + classes));
  }
  const Index prototypes = 2 * in.planes * classes;
  timer.time("`classify(a)`, 20 classes", prototypes, [&] { return classifier.classify(noisy); });
  timer.time("`classify(sum)`", prototypes, [&] { return classifier.classify(sum); });
  timer.time("`Classifier::nearest(sum, 3)`", prototypes,
             [&] { return classifier.nearest(sum, 3); });
  timer.time("`retrain`, no correction", prototypes, [&] { return classifier.retrain(0, sum); });
  timer.time("`learn`, then forget", 10 * in.planes, [&] {
    for (const int weight : {1, -1}) classifier.learn(0, sum, weight);
  });

  std::vector<ss::ItemMemory<int>> books;
  for (const int seed : {4, 5, 6}) books.push_back(memory_of(in.count / 5, in.dimensions, seed));
  const ss::Resonator resonator(books);
  const ss::Hypervector product = books[0][1] * books[1][2] * books[2][3];
  timer.time("`factorize`, 3 × a fifth of the items", 3 * bytes / 5,
             [&] { return resonator.factorize(product).value(); });
}

void encoders(const bench::Timer& timer) {
  const Items in(timer);
  ss::Random random(1);
  std::vector<int> text(in.count);
  for (int& symbol : text) symbol = static_cast<int>(bench::zipf(random, in.count));
  timer.share_lines("symbols", text);
  const ss::NgramEncoder ngrams(in.memory, 4);
  timer.time("`NgramEncoder`, n = 4", 5 * in.count * in.row,
             [&] { return ss::NgramEncoder(in.memory, 4); });
  timer.time("4-grams, a symbol an item", 4 * in.count * in.row,
             [&] { return ngrams.encode(text); });

  const ss::LevelOptions range{.high = 100};
  const ss::LevelEncoder levels(in.dimensions, range);
  const ss::Hypervector level = levels.encode(42);
  timer.time("`LevelEncoder`", 101 * in.row,
             [&] { return ss::LevelEncoder(in.dimensions, range); });
  timer.time("`LevelEncoder::encode`", 2 * in.row, [&] { return levels.encode(42); });
  timer.time("`LevelEncoder::decode`", 101 * in.row, [&] { return levels.decode(level); });

  const ss::ChannelEncoder channels(in.terms, levels);
  std::vector<Index> values(in.terms);
  for (Index& value : values) value = random.below(101);
  timer.share_lines("readings", values);
  const ss::Bundle code = channels.encode(values);
  timer.time("`ChannelEncoder::encode`", 2 * in.terms * in.row,
             [&] { return channels.encode(values); });
  timer.time("`ChannelEncoder::decode`", 101 * in.terms * in.row,
             [&] { return channels.decode(code); });
}

// Each decoder must compare the code with every item once for each position, role or node.
void structures(const bench::Timer& timer) {
  const Items in(timer);
  const auto& memory = in.memory;
  const Index terms = in.terms * in.row;
  const Index search = in.count * in.row;
  std::vector<int> labels(in.terms);
  std::iota(labels.begin(), labels.end(), 0);

  ss::Bundle code = ss::encode_sequence(memory, labels);
  timer.time("`encode_sequence`", terms, [&] { return ss::encode_sequence(memory, labels); });
  timer.time("`decode_sequence`", in.terms * search,
             [&] { return ss::decode_sequence(memory, code); });
  const ss::Bundle reduced = ss::sign(code);
  timer.time("`guess_sequence` of its sign", in.terms * search,
             [&] { return ss::guess_sequence(memory, reduced); });
  timer.time("`read_sequence`", search, [&] { return ss::read_sequence(memory, code, 3); });
  timer.time("`replace_in_sequence`", search, [&] { ss::replace_in_sequence(memory, code, 3, 3); });
  timer.time("`append_to_sequence`", in.terms * search, [&] {
    ss::Bundle longer = code;
    return ss::append_to_sequence(memory, longer, 3);
  });

  code = ss::encode_set(memory, labels);
  timer.time("`encode_set`", terms, [&] { return ss::encode_set(memory, labels); });
  timer.time("`decode_set`", search, [&] { return ss::decode_set(memory, code); });
  timer.time("`set_contains`", in.planes, [&] { return ss::set_contains(memory, code, 3); });

  ss::Fields<int> pairs;
  for (const int label : labels) pairs.emplace_back(label, label + in.terms);
  code = ss::encode_record(memory, pairs);
  timer.time("`encode_record`", 2 * terms, [&] { return ss::encode_record(memory, pairs); });
  timer.time("`decode_record`", in.terms * search,
             [&] { return ss::decode_record(memory, code, labels); });
  timer.time("`read_field`", search, [&] { return ss::read_field(memory, code, 3); });

  const auto nodes = memory_of(2 * in.terms, in.dimensions, memory.seed());
  code = ss::encode_graph(nodes, pairs);
  timer.time("`encode_graph`", 2 * terms, [&] { return ss::encode_graph(nodes, pairs); });
  timer.time("`decode_graph`", 4 * in.terms * terms, [&] { return ss::decode_graph(nodes, code); });
  timer.time("`graph_neighbors`", 2 * terms, [&] { return ss::graph_neighbors(nodes, code, 3); });
  timer.time("`graph_has_edge`", in.planes, [&] { return ss::graph_has_edge(nodes, code, 3, 4); });

  ss::BinaryTree<int> tree = 0;
  for (int leaf = 1; leaf <= in.terms / 2; ++leaf) {
    tree = leaf % 3 == 0 ? ss::BinaryTree<int>(tree, leaf) : ss::BinaryTree<int>(leaf, tree);
  }
  code = ss::encode_tree(memory, tree);
  timer.time("`encode_tree`", 2 * terms, [&] { return ss::encode_tree(memory, tree); });
  timer.time("`decode_tree`", in.terms * search, [&] { return ss::decode_tree(memory, code); });
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Sweep sweep(argc, argv);
  for (const auto group : {share_items, algebra, searches, encoders, structures}) sweep.run(group);
  sweep.run(conversions<float>, conversions<double>);
  return 0;
}
