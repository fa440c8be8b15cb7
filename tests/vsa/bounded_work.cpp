#include <algorithm>
#include <numeric>

#include <semspace/vsa/graph.hpp>
#include <semspace/vsa/record.hpp>
#include <semspace/vsa/resonator.hpp>
#include <semspace/vsa/sequence.hpp>
#include <semspace/vsa/set.hpp>
#include <semspace/vsa/tree.hpp>

#include "vsa/support.hpp"

namespace {

std::vector<int> first_labels(int count) {
  std::vector<int> labels(count);
  std::iota(labels.begin(), labels.end(), 0);
  return labels;
}

ss::BinaryTree<int> left_spine(int branches, int alphabet) {
  ss::BinaryTree<int>::Nodes nodes(branches);
  for (int leaf = 0; leaf <= branches; ++leaf) nodes.emplace_back(leaf % alphabet);
  return ss::BinaryTree<int>::from_nodes(nodes);
}

/// Options that leave the number of searches in `searches`.
ss::DecodeOptions counting(ss::Index& searches) {
  return {.progress = [&searches](const ss::Progress& progress) {
    searches = progress.done;
    return true;
  }};
}

}  // namespace

TEST_CASE("A look-up in the sign of a code is refused, but not in a code of one term") {
  const auto memory = numbered_memory(400, 10'000);
  const ss::Hypervector signs = ss::sign(ss::encode_set(memory, first_labels(301)));
  for (const int label : {0, 1, 2, 399}) {
    CHECK_THROWS_WITH(ss::set_contains(memory, signs, label), mentions("sign of a sum"));
    CHECK_THROWS_AS(ss::set_contains(memory, -3 * signs, label), ss::DecodeError);
  }
  ss::GraphEdges<int> edges;
  for (const int label : first_labels(301)) edges.emplace_back(label, label + 1);
  const ss::Hypervector graph = ss::sign(ss::encode_graph(memory, edges));
  CHECK_THROWS_AS(ss::graph_has_edge(memory, graph, 0, 1), ss::DecodeError);
  CHECK_THROWS_AS(ss::graph_neighbors(memory, graph, 0), ss::DecodeError);
  const ss::Hypervector sequence = ss::sign(ss::encode_sequence(memory, first_labels(399)));
  CHECK_THROWS_AS(ss::read_sequence(memory, sequence, 500), ss::DecodeError);

  CHECK(ss::set_contains(memory, memory[5], 5));
  CHECK_FALSE(ss::set_contains(memory, memory[5], 6));
  CHECK_FALSE(ss::graph_has_edge(memory, ss::encode_graph(memory, {{7, 8}}), 8, 7));
  CHECK_FALSE(ss::read_sequence(memory, ss::encode_sequence(memory, {7}), 1));
}

TEST_CASE("A look-up names its capacity, and decodes a large code only when asked to") {
  const auto memory = numbered_memory(5'000, 1000);
  ss::GraphEdges<int> edges;
  for (const int label : first_labels(100)) edges.emplace_back(label, label + 1);
  const ss::Bundle code = ss::encode_graph(memory, edges);
  CHECK_THROWS_WITH(ss::graph_has_edge(memory, code, 0, 1), mentions("capacity of about 7"));
  CHECK_THROWS_WITH(ss::graph_neighbors(memory, code, 0), mentions("decode_if_unsure"));
  const auto stop = [](const ss::Progress&) { return false; };
  CHECK_THROWS_AS(
      ss::graph_has_edge(memory, code, 0, 1, {.decode_if_unsure = true, .progress = stop}),
      ss::Stopped);
  CHECK_FALSE(
      ss::read_sequence(memory, ss::encode_sequence(memory, {1, 2}), 2, {.progress = stop}));
}

TEST_CASE("Every decoder can be stopped") {
  const auto memory = numbered_memory(10, 1000);
  const auto stop = [](const ss::Progress&) { return false; };
  const ss::DecodeOptions options{.progress = stop};
  const ss::Bundle code = memory[1] + memory[2];
  CHECK_THROWS_AS(ss::decode_set(memory, code, options), ss::Stopped);
  CHECK_THROWS_AS(ss::decode_sequence(memory, code, options), ss::Stopped);
  CHECK_THROWS_AS(ss::guess_sequence(memory, code, options), ss::Stopped);
  CHECK_THROWS_AS(ss::decode_record(memory, code, {1}, options), ss::Stopped);
  CHECK_THROWS_AS(ss::decode_graph(memory, code, options), ss::Stopped);
  CHECK_THROWS_AS(ss::decode_tree(memory, code, options), ss::Stopped);
  CHECK_THROWS_AS(ss::Resonator<int>({memory}).factorize(code, {.progress = stop}), ss::Stopped);
}

TEST_CASE("A long spine takes a few searches a node") {
  const auto memory = numbered_memory(27, 10'000);
  const ss::BinaryTree<int> spine = left_spine(300, 27);
  ss::Index searches = 0;
  CHECK(ss::decode_tree(memory, ss::encode_tree(memory, spine), counting(searches)) == spine);
  CHECK(searches < 30 * 601);
}

TEST_CASE("A code past the capacity of a large memory is refused before any search") {
  const auto memory = numbered_memory(20'000, 2000);
  ss::Index searches = -1;
  const ss::Bundle code = ss::encode_sequence(memory, first_labels(400));
  CHECK_THROWS_WITH(ss::decode_sequence(memory, code, counting(searches)),
                    mentions("capacity of about 140"));
  CHECK(searches == -1);
}
