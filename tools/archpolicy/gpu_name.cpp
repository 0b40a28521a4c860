#include "gpu_name.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <stdexcept>

#include "models.hpp"

namespace inspector {

namespace {

using archpolicy::sm;

constexpr std::size_t most_words_of_a_model = 6;

bool is_any(const word& each, std::initializer_list<const char*> patterns) {
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const char* pattern) { return fnmatch(pattern, each.text.c_str(), 0) == 0; });
}

// Nearly every name that nvidia-smi prints starts with one of these.
bool is_brand(const word& each) {
  return is_any(each, {"nvidia", "geforce", "tesla", "quadro", "grid", "jetson", "matrox"});
}

// Such a word starts a model. So where the table has none that starts with it, the name is of an unknown GPU.
bool is_series(const word& each) { return is_any(each, {"gt", "gtx", "rtx", "titan", "tegra", "nvs", "cmp"}); }

// These tell of the memory, the board, the edition or the MIG slice.
bool is_detail(const word& each) {
  return is_any(each, {"[1-9]*gb", "[1-9]g", "[1-9][0-9]g", "[1-9][0-9][0-9]g", "gb", "hbm[2-9]", "hbm[2-9]e"}) ||
         is_any(each, {"pcie", "sxm", "sxm[2-9]", "nvl", "nvl[1-9]*", "ac", "lc", "sff", "dc", "agx", "nx", "nvgpu"}) ||
         is_any(each, {"ti", "super", "laptop", "gpu", "max", "v[2-9]", "generation", "server", "workstation"}) ||
         is_any(each, {"edition", "collectors", "ceo", "embedded", "mobile", "with", "design", "gddr[5-9]*"}) ||
         is_any(each, {"mig", "me", "me.all", "gfx"});
}

class name_reader {
 public:
  name_reader(const std::vector<word>& words, std::size_t start, bool (*is_entry)(const word&))
      : words_(words), start_(start), at_(start), is_entry_(is_entry) {}

  named_gpu run() {
    bool more = true;
    while (more && at_ < words_.size()) more = step() && !words_[at_ - 1].ends_entry();
    if (gpus_.size() > 1) refuse_ambiguous();
    if (!gpus_.empty()) return {gpus_[0], at_};
    const bool entry_follows = at_ < words_.size() && !words_[at_ - 1].ends_entry() && is_entry_(words_[at_]);
    if (has_unknown_word_ || (branded_ && !entry_follows)) refuse_unknown(at_ - 1);
    return {std::nullopt, at_};
  }

 private:
  // Takes one word or one model. False if the name has ended.
  bool step() {
    const word& here = words_[at_];
    const bool has_model = !gpus_.empty();
    const bool is_joined = has_model && (words_[at_ - 1].gap == "-" || words_[at_ - 1].gap == "_");
    std::vector<sm> fitting;
    const std::size_t taken = longest_model(fitting);
    if (taken > 0 || is_brand(here)) {
      if ((has_model && !is_joined) || (at_ > start_ && here.text == "nvidia")) return false;
      branded_ = branded_ || is_brand(here);
      for (const sm gpu : fitting) {
        if (std::count(gpus_.begin(), gpus_.end(), gpu) == 0) gpus_.push_back(gpu);
      }
      at_ += std::max<std::size_t>(taken, 1);
      return true;
    }

    const auto has_only = [&](const char* set) { return here.text.find_first_not_of(set) == std::string::npos; };
    // The numbers in A100-80 and in A100 80 GB are sizes, and that in GeForce 210 is a model's.
    const bool is_number = has_only("0123456789");
    const bool is_size = is_number && (is_joined || (at_ + 1 < words_.size() && words_[at_ + 1].text == "gb"));
    if (is_number && !is_size && branded_ && (!has_model || has_unknown_word_)) refuse_unknown(at_);
    if (!is_size && is_entry_(here)) return false;

    // Any other word with a digit may be a model that the table lacks, or a mistyped one. It is passed over only where
    // a hyphen ties it to the model, as a vGPU's profile is tied. A word of letters is passed over in a full name.
    if (!is_size && !is_joined && !is_detail(here)) {
      if (!branded_ || is_series(here) || !has_only("abcdefghijklmnopqrstuvwxyz")) refuse_unknown(at_);
      has_unknown_word_ = true;
    }
    ++at_;
    return true;
  }

  // Returns the number of words of the longest model that starts here. Details may stand among them, as in
  // RTX 4000 SFF Ada.
  std::size_t longest_model(std::vector<sm>& gpus) const {
    std::size_t taken = 0;
    std::string name;
    for (std::size_t count = 1; count <= most_words_of_a_model && at_ + count <= words_.size(); ++count) {
      const word& last = words_[at_ + count - 1];
      if (!is_detail(last)) {
        if (std::vector<sm> fitting = gpus_of_model(name += last.text); !fitting.empty()) {
          gpus = std::move(fitting);
          taken = count;
        }
      }
      if (name.empty() || last.ends_entry()) break;
    }
    return taken;
  }

  // The name as it was typed, up to the word `last`.
  std::string quoted(std::size_t last) const {
    std::string text;
    for (std::size_t i = start_; i < last; ++i) text += words_[i].typed + words_[i].gap;
    return "'" + text + words_[last].typed + (words_[last].next() == ')' && text.find('(') != text.npos ? ")'" : "'");
  }

  [[noreturn]] void refuse_unknown(std::size_t last) const {
    const auto starts_another = [&](const word& each) {
      return each.text == "nvidia" || (is_entry_(each) && each.text.find_first_of("._") != std::string::npos);
    };
    while (last + 1 < words_.size() && !words_[last].ends_entry() && !starts_another(words_[last + 1])) ++last;
    throw std::invalid_argument(quoted(last) + " is not a GPU that archpolicy knows: give a compute capability from " +
                                "5.0 on, such as 8.6");
  }

  [[noreturn]] void refuse_ambiguous() const {
    std::string fits;
    for (const sm gpu : gpus_) fits += (fits.empty() ? "" : gpu == gpus_.back() ? " and " : ", ") + to_string(gpu);
    throw std::invalid_argument(quoted(at_ - 1) + " fits the compute capabilities " + fits +
                                ": give the one that is meant");
  }

  const std::vector<word>& words_;
  std::size_t start_;
  std::size_t at_;
  bool (*is_entry_)(const word&);
  std::vector<sm> gpus_;  // Those that the name fits.
  bool branded_ = false;
  bool has_unknown_word_ = false;
};

}  // namespace

named_gpu read_gpu_name(const std::vector<word>& words, std::size_t start, bool (*is_entry)(const word&)) {
  return name_reader(words, start, is_entry).run();
}

}  // namespace inspector
