#pragma once

#include <string>
#include <vector>

#include <semspace/text/tokenizer.hpp>

namespace semspace {

/// About 200 function words, for a `stop_words` option: determiners, pronouns, auxiliaries,
/// prepositions, conjunctions, a few adverbs, and contractions both whole and split.
inline std::vector<std::string> english_stop_words() {
  return tokenize(
      "a an the this that these those each every either neither some any no all both few many "
      "much more most other another such own same several "
      "i me my myself we us our ours ourselves you your yours yourself yourselves he him his "
      "himself she her hers herself it its itself they them their theirs themselves "
      "what which who whom whose when where why how whether whatever anyone anything someone "
      "something "
      "am is are was were be been being have has had having do does did doing done can cannot "
      "could may might must shall should will would "
      "about above across after against along among around at before behind below between "
      "beyond by down during for from in into of off on onto out over per since through "
      "throughout to toward towards under until up upon via with within without "
      "and but or nor so yet if then than because as although though while whereas unless "
      "however therefore thus hence "
      "not only also very too just again once here there now ever even still already often "
      "rather quite else etc please "
      "s t ll ve don doesn didn isn aren wasn weren hasn haven hadn couldn shouldn wouldn "
      "i'm i've i'll i'd you're you've you'll he's she's it's we're we've we'll they're they've "
      "that's there's what's can't won't don't doesn't didn't isn't aren't wasn't weren't hasn't "
      "haven't hadn't couldn't shouldn't wouldn't");
}

}  // namespace semspace
