#pragma once

#include <utility>
#include <vector>

#include <semspace/core/label_index.hpp>
#include <semspace/hierarchy/wordnet.hpp>
#include <semspace/network/network.hpp>

namespace semspace {

/// WordNet's links as a semantic network whose concepts are synset names. The relations are IsA,
/// InstanceOf, PartOf, MemberOf and MadeOf, and each edge has weight 1.
inline Network wordnet_network(const WordNet& wordnet) {
  // In the order of `SynsetRelation`.
  LabelIndex<> relations{"IsA", "InstanceOf", "PartOf", "MemberOf", "MadeOf"};
  LabelIndex<> concepts;
  const auto concept_of = [&](Index synset) {
    return static_cast<int>(concepts.add(wordnet.names()[synset]));
  };
  std::vector<Network::Edge> edges;
  for (Index source = 0; source < wordnet.names().size(); ++source) {
    for (const auto& [relation, target] : wordnet.synsets()[source].links) {
      edges.push_back({concept_of(source), static_cast<int>(relation), concept_of(target)});
    }
  }
  return {std::move(concepts), std::move(relations), std::move(edges)};
}

}  // namespace semspace
