#include "kernels/source/edits.hpp"

#include <algorithm>

namespace omniarray::detail {

void Edits::wrap(TokenRange range, std::string_view before, std::string_view after) {
  gaps_[range.begin].openers.emplace(range.end - range.begin, generated(before));
  gaps_[range.end].closers.emplace(range.end - range.begin, generated(after));
}

void Edits::erase(TokenRange range) {
  std::fill(is_erased_.begin() + range.begin, is_erased_.begin() + range.end, true);
}

Tokens Edits::applied() const {
  Tokens result;
  for (std::size_t at = 0; at <= tokens_.size(); ++at) {
    if (const auto found = gaps_.find(at); found != gaps_.end()) {
      const Gap& gap = found->second;
      for (const auto& [length, closer] : gap.closers) append(result, closer);
      append(result, gap.inserted);
      for (auto opener = gap.openers.rbegin(); opener != gap.openers.rend(); ++opener) {
        append(result, opener->second);
      }
    }
    if (at == tokens_.size() || is_erased_[at]) continue;
    result.push_back(tokens_[at]);
    if (const auto found = spellings_.find(at); found != spellings_.end()) {
      result.back().text = found->second;
    }
  }
  return result;
}

}  // namespace omniarray::detail
