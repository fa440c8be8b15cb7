#include <array>
#include <cstdlib>
#include <new>

#include <semspace/vsa/channel_encoder.hpp>
#include <semspace/vsa/classifier.hpp>
#include <semspace/vsa/ngram_encoder.hpp>

#include "vsa/support.hpp"

namespace {

thread_local long allocations = 0;

void* counted(void* block) {
  ++allocations;
  if (block == nullptr) std::abort();
  return block;
}

}  // namespace

// Replaces the program's allocator with one that counts. They are kept out of line, or GCC takes
// `free` for a mismatch with `new`.
// NOLINTBEGIN(cppcoreguidelines-no-malloc)
[[gnu::noinline]] void* operator new(std::size_t size) { return counted(std::malloc(size + 1)); }
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  return operator new(size);
}
[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
  const auto line = static_cast<std::size_t>(alignment);
  return counted(std::aligned_alloc(line, (size / line + 1) * line));
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::align_val_t) noexcept { std::free(block); }
// NOLINTEND(cppcoreguidelines-no-malloc)

TEST_CASE("In place, encoding and classifying a sample allocates nothing") {
  constexpr int dimensions = 10'000;
  ss::Random random(1);
  const auto memory = numbered_memory(5, dimensions);
  const ss::NgramEncoder trigrams(memory, 3);
  const ss::LevelEncoder levels(dimensions, {.levels = 5});
  const ss::ChannelEncoder channels(2, levels);
  const std::vector<int> text = random_symbols(500, 5, random);
  ss::Classifier<> classifier(dimensions);
  classifier.learn("text", trigrams.encode(text));
  classifier.learn("numbers", channels.encode({0.2, 0.7}));
  ss::Bundle sample(dimensions);
  ss::Hypervector level(dimensions);
  ss::Hypervector rotated(dimensions);

  const long before = allocations;
  trigrams.encode_into(sample, text);
  const auto first = classifier.classify(sample);
  channels.encode_into(sample, std::array{0.2F, 0.7F});
  const auto second = classifier.classify_position(sample);
  levels.encode_into(level, 0.5);
  ss::rotate_into(rotated, level);
  rotated *= level;
  (sample.add(rotated, 5) -= level) *= level;
  classifier.retrain("text", sample, {.margin = 1});
  const long during = allocations - before;

  CHECK(during == 0);
  CHECK(first.value().label == "text");
  CHECK(second.value().label == 1);
  CHECK(level * rotated == ss::rotate(level));
  CHECK(allocations > before);
}
