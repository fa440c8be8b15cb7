#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>
#include <semspace/hierarchy/hierarchy.hpp>
#include <semspace/hierarchy/related_pairs.hpp>

namespace semspace {

enum class PartOfSpeech : std::uint8_t { noun, verb, adjective, adverb };

/// The pointers between synsets that are kept, each read as "this synset ... that one".
enum class SynsetRelation : std::uint8_t { is_a, instance_of, part_of, member_of, made_of };

struct SynsetLink {
  SynsetRelation relation = SynsetRelation::is_a;
  Node target = 0;  ///< A position in `WordNet::synsets()`.
};

/// One meaning, and the words that can have it.
struct Synset {
  PartOfSpeech part_of_speech = PartOfSpeech::noun;
  std::vector<std::string> words{};  ///< As WordNet spells them: "Canis_familiaris".
  std::string gloss{};               ///< The definition, then any examples.
  std::vector<SynsetLink> links{};
};

/// The words of one part of speech, each with its synsets, the most frequent first.
struct Lexicon {
  LabelIndex<std::string> words{};  ///< In lower case, with '_' for a space.
  std::vector<std::vector<Node>> senses{};
};

/// The WordNet database, as `read_wordnet` returns it. A synset is named by its first word, its
/// part of speech and that word's sense number: "dog.n.01".
class WordNet {
 public:
  /// `lexicons` follows the order of `PartOfSpeech`. Throws `InvalidArgument` if the parts do not
  /// fit together.
  WordNet(LabelIndex<std::string> names, std::vector<Synset> synsets,
          std::array<Lexicon, 4> lexicons)
      : names_(std::move(names)), synsets_(std::move(synsets)), lexicons_(std::move(lexicons)) {
    detail::require_count("synset names", names_.size(), std::ssize(synsets_));
    for (const Synset& synset : synsets_) {
      for (const SynsetLink link : synset.links) require_synset(link.target);
    }
    for (const auto& [words, senses] : lexicons_) {
      detail::require_count("lists of senses", std::ssize(senses), words.size());
      for (const auto& list : senses) {
        for (const Node sense : list) require_synset(sense);
      }
    }
  }

  /// The name of each synset, by position.
  [[nodiscard]] const LabelIndex<std::string>& names() const noexcept { return names_; }
  [[nodiscard]] const std::vector<Synset>& synsets() const noexcept { return synsets_; }

  /// Throws `UnknownLabel`.
  [[nodiscard]] const Synset& synset(std::string_view name) const {
    return synsets_[names_.position(name)];
  }

  [[nodiscard]] const Lexicon& lexicon(PartOfSpeech part) const {
    return lexicons_.at(static_cast<std::size_t>(part));
  }

  /// The synsets of a word's base form, the most frequent first; none if it is unknown. Letter
  /// case does not matter, and a space stands for '_'.
  [[nodiscard]] std::vector<std::string> senses(std::string_view word, PartOfSpeech part) const {
    std::string key = detail::ascii_lowercase(word);
    std::ranges::replace(key, ' ', '_');
    std::vector<std::string> found;
    if (const auto position = lexicon(part).words.find(key)) {
      for (const Node sense : lexicon(part).senses[*position]) found.push_back(names_[sense]);
    }
    return found;
  }

  /// Every gloss, one a line: a corpus of about 1.5 million words.
  [[nodiscard]] std::string glosses() const {
    std::string text;
    for (const Synset& synset : synsets_) text.append(synset.gloss).push_back('\n');
    return text;
  }

  /// The nouns or the verbs, under their hypernym and instance pointers. Of two synsets that are
  /// each other's hypernym, as restrain and inhibit are in Princeton's 3.0, the one listed later
  /// goes on top, and its pointer is dropped and counted in `counts().self_pairs`. Throws
  /// `InvalidArgument` for a part of speech without such pointers.
  [[nodiscard]] Hierarchy<std::string> hierarchy(PartOfSpeech part) const {
    std::vector<Index> members;
    std::vector<Node> position(synsets_.size(), -1);
    for (Index i = 0; i < names_.size(); ++i) {
      if (synsets_[i].part_of_speech != part) continue;
      position[i] = static_cast<Node>(members.size());
      members.push_back(i);
    }
    std::vector<Arc> arcs;
    for (const Index member : members) {
      for (const auto& [relation, target] : synsets_[member].links) {
        if (relation != SynsetRelation::is_a && relation != SynsetRelation::instance_of) continue;
        const auto points_back = [&](SynsetLink link) {
          return link.target == member && link.relation == SynsetRelation::is_a;
        };
        const bool closes_cycle =
            member > target && std::ranges::any_of(synsets_[target].links, points_back);
        arcs.push_back({position[member], position[closes_cycle ? member : target]});
      }
    }
    if (arcs.empty()) throw InvalidArgument("WordNet has no hypernyms for this part of speech");
    return Hierarchy<std::string>(RelatedPairs(names_.subset(members), std::move(arcs)));
  }

 private:
  void require_synset(Node position) const {
    if (position >= 0 && position < names_.size()) return;
    throw InvalidArgument("there is no synset at position " + detail::number_text(position));
  }

  LabelIndex<std::string> names_;
  std::vector<Synset> synsets_;
  std::array<Lexicon, 4> lexicons_;
};

}  // namespace semspace
