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
#include <semspace/vsa/graph.hpp>
#include <semspace/vsa/item_memory.hpp>
#include <semspace/vsa/ngram_encoder.hpp>
#include <semspace/vsa/projection.hpp>
#include <semspace/vsa/record.hpp>
#include <semspace/vsa/resonator.hpp>
#include <semspace/vsa/sequence.hpp>
#include <semspace/vsa/set.hpp>
#include <semspace/vsa/table_classifier.hpp>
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
  timer.time("`a * b`", [&] { return a * b; });
  timer.time("`a + b`", [&] { return a + b; });
  timer.time("`bundle` of all items", [&] { return ss::bundle(in.all); });
  timer.time("`sum * sum`", [&] { return x * y; });
  timer.time("`sign`", [&] { return ss::sign(x); });
  timer.time("`dot(sum, a)`", [&] { return ss::dot(x, a); });
  timer.time("`cosine(sum, sum)`", [&] { return ss::cosine(x, y); });
  timer.time("`rotate(a)`", [&] { return ss::rotate(a, 777); });
  timer.time("`permute(a)`", [&] { return in.memory.permute(a); });
}

void projections(const bench::Timer& timer) {
  const Items in(timer);
  const auto points = bench::dense_matrix<float>(4 * in.count, 100);
  const ss::Embedding<std::string, float> words(points.row_labels(), points.values());
  timer.share("projected", points.values());
  timer.time("`to_item_memory`, 4 × items × 100",
             [&] { return ss::to_item_memory(words, {.dimensions = in.dimensions}); });

  std::vector<int> classes(points.rows());
  for (Index i = 0; i < points.rows(); ++i)
    classes[i] = (points.values()(i, 0) > points.values()(i, 1) ? 1 : 0) +
                 (points.values()(i, 2) > points.values()(i, 3) ? 2 : 0);
  const auto fit = [&] {
    return ss::table_classifier(points.values(), classes, {.dimensions = in.dimensions});
  };
  const auto classifier = fit();
  timer.time("`table_classifier` of the same, 4 classes", fit);
  timer.time("`classify_each` of its rows",
             [&] { return classifier.classify_each(points.values()); });
}

void searches(const bench::Timer& timer) {
  const Items in(timer);
  const ss::Bundle sum = in.sum_from(0);
  const ss::Hypervector noisy = ss::sign(sum);
  const auto batch = std::span(in.all).first(32);
  timer.time("`nearest(a, 10)`", [&] { return in.memory.nearest(noisy, 10); });
  timer.time("`recognize(sum)`", [&] { return in.memory.recognize(sum); });
  timer.time("`winners`", [&] { return in.memory.winners(batch); });

  constexpr int classes = 20;
  ss::Classifier<int> classifier(in.dimensions);
  for (int label = 0; label < classes; ++label) {
    classifier.learn(label, in.sum_from(label), 100);
    classifier.learn(label, in.sum_from(label + classes));
  }
  timer.time("`classify(a)`, 20 classes", [&] { return classifier.classify(noisy); });
  timer.time("`classify(sum)`", [&] { return classifier.classify(sum); });
  timer.time("`learn`, then forget", [&] {
    for (const int weight : {1, -1}) classifier.learn(0, sum, weight);
  });

  std::vector<ss::ItemMemory<int>> books;
  for (const int seed : {4, 5, 6}) books.push_back(memory_of(in.count / 5, in.dimensions, seed));
  const ss::Resonator resonator(books);
  const ss::Hypervector product = books[0][1] * books[1][2] * books[2][3];
  timer.time("`factorize`, 3 × a fifth of the items",
             [&] { return resonator.factorize(product).value(); });
}

void encoders(const bench::Timer& timer) {
  const Items in(timer);
  ss::Random random(1);
  std::vector<int> text(in.count);
  for (int& symbol : text) symbol = static_cast<int>(bench::zipf(random, in.count));
  timer.share_lines("symbols", text);
  const ss::NgramEncoder ngrams(in.memory, 4);
  timer.time("4-grams, a symbol an item", [&] { return ngrams.encode(text); });

  const ss::ChannelEncoder channels(in.terms, ss::LevelEncoder(in.dimensions, {.high = 100}));
  std::vector<Index> values(in.terms);
  for (Index& value : values) value = random.below(101);
  timer.share_lines("readings", values);
  timer.time("`ChannelEncoder::encode`", [&] { return channels.encode(values); });
}

// Each decoder must compare the code with every item once for each position, role or node.
void structures(const bench::Timer& timer) {
  const Items in(timer);
  const auto& memory = in.memory;
  std::vector<int> labels(in.terms);
  std::iota(labels.begin(), labels.end(), 0);

  ss::Bundle code = ss::encode_sequence(memory, labels);
  timer.time("`encode_sequence`", [&] { return ss::encode_sequence(memory, labels); });
  timer.time("`decode_sequence`", [&] { return ss::decode_sequence(memory, code); });
  timer.time("`read_sequence`", [&] { return ss::read_sequence(memory, code, 3); });

  code = ss::encode_set(memory, labels);
  timer.time("`decode_set`", [&] { return ss::decode_set(memory, code); });

  ss::Fields<int> pairs;
  pairs.reserve(labels.size());
  for (const int label : labels) pairs.emplace_back(label, label + in.terms);
  code = ss::encode_record(memory, pairs);
  timer.time("`decode_record`", [&] { return ss::decode_record(memory, code, labels); });

  const auto nodes = memory_of(2 * in.terms, in.dimensions, memory.seed());
  code = ss::encode_graph(nodes, pairs);
  timer.time("`decode_graph`", [&] { return ss::decode_graph(nodes, code); });
  timer.time("`graph_neighbors`", [&] { return ss::graph_neighbors(nodes, code, 3); });

  ss::BinaryTree<int> tree = 0;
  for (int leaf = 1; leaf <= in.terms / 2; ++leaf) {
    tree = leaf % 3 == 0 ? ss::BinaryTree<int>(tree, leaf) : ss::BinaryTree<int>(leaf, tree);
  }
  code = ss::encode_tree(memory, tree);
  timer.time("`decode_tree`", [&] { return ss::decode_tree(memory, code); });
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Sweep sweep(argc, argv);
  for (const auto group : {share_items, algebra, projections, searches, encoders, structures})
    sweep.run(group);
  return 0;
}
