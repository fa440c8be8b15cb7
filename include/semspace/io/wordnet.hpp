#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/hierarchy/wordnet.hpp>

namespace semspace {
namespace detail {

/// The blank-separated fields of the entries in one database file, as wndb(5) describes them.
class WordNetFields {
 public:
  explicit WordNetFields(const std::filesystem::path& file) : lines_(file) {}

  bool next_entry() {
    while (lines_.next()) {
      rest_ = lines_.line();
      if (!rest_.starts_with("  ")) return true;  // Lines of the licence start with two spaces.
    }
    return false;
  }

  std::string_view word(std::string_view what) {
    const auto field = take_word(rest_);
    if (field.empty()) lines_.fail("the line ends before its " + std::string(what));
    return field;
  }

  std::uint32_t number(std::string_view what, int base = 10) {
    const auto field = word(what);
    const auto value = parse_number<std::uint32_t>(field, base);
    if (!value) lines_.fail("the " + std::string(what) + " " + excerpt(field) + " is no number");
    return *value;
  }

  std::string_view gloss() {
    const auto bar = rest_.find('|');
    if (bar == std::string_view::npos) lines_.fail("the line ends before its gloss");
    return trim(rest_.substr(bar + 1));
  }

  [[nodiscard]] const LineReader& lines() const { return lines_; }

 private:
  LineReader lines_;
  std::string_view rest_;
};

inline std::optional<SynsetRelation> relation_of_pointer(std::string_view symbol) {
  if (symbol == "@") return SynsetRelation::is_a;
  if (symbol == "@i") return SynsetRelation::instance_of;
  if (symbol == "#p") return SynsetRelation::part_of;
  if (symbol == "#m") return SynsetRelation::member_of;
  if (symbol == "%s") return SynsetRelation::made_of;
  return std::nullopt;
}

/// Reads one part of speech, and appends its synsets and their names to those given.
/// Offsets serve only as keys, so it does not matter if line ends have been converted.
class WordNetPartReader {
 public:
  WordNetPartReader(PartOfSpeech part, LabelIndex<std::string>& names, std::vector<Synset>& synsets)
      : part_(part), names_(names), synsets_(synsets), first_(std::ssize(synsets)) {}

  Lexicon read(const std::filesystem::path& data_file, const std::filesystem::path& index_file) {
    WordNetFields data(data_file);
    while (data.next_entry()) read_synset(data);
    if (entries_.empty()) throw FileError(data_file.string() + " holds no synsets");
    for (const auto& [source, relation, offset] : pointers_) {
      const Node target = synset_at(offset, data.lines().name(), entries_[source].line);
      synsets_[first_ + source].links.push_back({relation, target});
    }
    WordNetFields index(index_file);
    while (index.next_entry()) read_word(index);
    for (Index i = 0; i < std::ssize(entries_); ++i) name_synset(i, data.lines().name());
    return std::move(lexicon_);
  }

 private:
  struct Entry {
    std::size_t line;
    char type;  // n, v, a, r, or s for a satellite adjective
  };
  struct Pointer {
    Index source;
    SynsetRelation relation;
    std::uint32_t offset;
  };

  // offset lex_filenum type word_count (word lex_id)... pointer_count (symbol offset type ends)...
  void read_synset(WordNetFields& fields) {
    const Index position = std::ssize(entries_);
    if (offsets_.add(fields.number("offset")) != position) {
      fields.lines().fail("the offset is that of an earlier synset");
    }
    fields.word("file number");
    entries_.push_back({fields.lines().line_number(), fields.word("synset type").front()});

    Synset synset{.part_of_speech = part_};
    for (auto left = fields.number("word count", 16); left > 0; --left) {
      auto word = fields.word("words");
      // An adjective may carry a marker of its position, as in "galore(ip)".
      if (part_ == PartOfSpeech::adjective) word = take_until(word, '(');
      synset.words.emplace_back(word);
      fields.number("lexical id", 16);
    }
    if (synset.words.empty()) fields.lines().fail("the synset has no words");
    for (auto left = fields.number("pointer count"); left > 0; --left) {
      const auto relation = relation_of_pointer(fields.word("pointers"));
      const auto offset = fields.number("pointer's offset");
      fields.word("pointer's type");
      fields.word("pointer's ends");
      if (relation) pointers_.push_back({position, *relation, offset});
    }
    synset.gloss = fields.gloss();
    synsets_.push_back(std::move(synset));
  }

  // word type synset_count pointer_count symbol... sense_count tagged_count offset...
  void read_word(WordNetFields& fields) {
    const LineReader& lines = fields.lines();
    if (lexicon_.words.add(fields.word("word")) != std::ssize(lexicon_.senses)) {
      lines.fail("the word is listed twice");
    }
    fields.word("part of speech");
    const auto count = fields.number("synset count");
    for (auto left = fields.number("pointer count"); left > 0; --left) fields.word("pointers");
    fields.number("sense count");
    fields.number("tagged sense count");
    auto& senses = lexicon_.senses.emplace_back();
    while (senses.size() < count) {
      senses.push_back(synset_at(fields.number("offsets"), lines.name(), lines.line_number()));
    }
  }

  void name_synset(Index i, const std::string& file) {
    const std::string word = ascii_lowercase(synsets_[first_ + i].words.front());
    if (const auto position = lexicon_.words.find(word)) {
      const auto& senses = lexicon_.senses[*position];
      const auto sense = std::ranges::find(senses, first_ + i);
      const Index number = sense - senses.begin() + 1;
      if (sense != senses.end()) {
        names_.add(word + '.' + entries_[i].type + (number < 10 ? ".0" : ".") +
                   number_text(number));
        return;
      }
    }
    throw ParseError(file, static_cast<Index>(entries_[i].line),
                     "the index file does not list this sense of " + excerpt(word));
  }

  [[nodiscard]] Node synset_at(std::uint32_t offset, const std::string& file,
                               std::size_t line) const {
    if (const auto position = offsets_.find(offset)) return static_cast<Node>(first_ + *position);
    throw ParseError(file, static_cast<Index>(line),
                     "no synset has the offset " + number_text(offset) +
                         "; the data file may be cut short, or from another release");
  }

  PartOfSpeech part_;
  LabelIndex<std::string>& names_;
  std::vector<Synset>& synsets_;
  Index first_;
  LabelIndex<std::uint32_t> offsets_;
  std::vector<Entry> entries_;
  std::vector<Pointer> pointers_;
  Lexicon lexicon_;
};

}  // namespace detail

/// Reads a WordNet database from the folder of its files `data.noun`, `index.noun` and so on.
/// The nouns must be there; another part of speech is left out if both of its files are absent.
/// Throws `FileError` for a missing file and `ParseError` for a malformed line.
inline WordNet read_wordnet(const std::filesystem::path& folder) {
  constexpr std::array suffixes{".noun", ".verb", ".adj", ".adv"};
  LabelIndex<std::string> names;
  std::vector<Synset> synsets;
  std::array<Lexicon, 4> lexicons;
  for (std::size_t i = 0; i < suffixes.size(); ++i) {
    const auto part = static_cast<PartOfSpeech>(i);
    const auto data = (folder / "data").concat(suffixes.at(i));
    const auto index = (folder / "index").concat(suffixes.at(i));
    std::error_code ignored;
    if (part == PartOfSpeech::noun || exists(data, ignored) || exists(index, ignored)) {
      lexicons.at(i) = detail::WordNetPartReader(part, names, synsets).read(data, index);
    }
  }
  return {std::move(names), std::move(synsets), std::move(lexicons)};
}

}  // namespace semspace
