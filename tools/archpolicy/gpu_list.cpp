#include "gpu_list.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <stdexcept>

#include "file.hpp"

namespace inspector {

namespace {

using archpolicy::sm;

struct product {
  const char* pattern;  // In lower case, without spaces and hyphens.
  int sm;
};

// The Quadro RTX 6000 is a Turing card, so an "RTX 6000" needs its other words.
constexpr product products[] = {
    {"p100", 60},
    {"p4", 61},
    {"p40", 61},
    {"gtx10[3-8]0", 61},
    {"v100", 70},
    {"v100s", 70},
    {"xavier", 72},
    {"t4", 75},
    {"t4g", 75},
    {"gtx16[356]0", 75},
    {"rtx20[678]0", 75},
    {"quadrortx[4568]000", 75},
    {"a[18]00", 80},
    {"a30", 80},
    {"a2", 86},
    {"a10", 86},
    {"a10g", 86},
    {"a16", 86},
    {"a40", 86},
    {"rtx30[5-9]0", 86},
    {"rtxa[2456][05]00", 86},
    {"a[2456][05]00", 86},
    {"orin", 87},
    {"l4", 89},
    {"l[24]0", 89},
    {"l40s", 89},
    {"rtx40[5-9]0", 89},
    {"rtx[2456][05]00ada", 89},
    {"h[128]00", 90},
    {"h20", 90},
    {"gh200", 90},
    {"b[12]00", 100},
    {"gb200", 100},
    {"b300", 103},
    {"gb300", 103},
    {"thor", 110},
    {"rtx50[5-9]0", 120},
    {"rtxpro[2456][05]00", 120},
    {"rtxpro[2456][05]00blackwell", 120},
    {"gb10", 121},
    {"dgxspark", 121},
};
constexpr std::size_t most_words_of_a_product = 4;

// What stands around a product in nvidia-smi, or around a target in nvcc's flags, and tells nothing of the GPU.
constexpr const char* fillers[] = {
    "nvidia", "geforce",     "tesla",   "jetson",  "agx",      "nx",           "ti",       "super",    "laptop",
    "gpu",    "pcie",        "nvl",     "sxm",     "sxm[2-6]", "hbm[23]",      "hbm[23]e", "[1-9]*gb", "generation",
    "server", "workstation", "edition", "gencode", "generate", "architecture", "arch",     "code"};

struct word {
  std::string typed;
  std::string text;  // In lower case.
  char next;         // The separator after it.
};

bool matches(const char* pattern, const std::string& text) { return fnmatch(pattern, text.c_str(), 0) == 0; }

std::vector<word> split(std::string text) {
  for (const std::string_view blank : {"\xC2\xA0", "\xEF\xBB\xBF"}) {  // A no-break space and a byte order mark.
    for (std::size_t at = 0; (at = text.find(blank, at)) != std::string::npos;) text.replace(at, blank.size(), " ");
  }
  constexpr const char* separators = " \t\r\n,;:=+-[](){}'\"\\";
  std::vector<word> words;
  for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string::npos;) {
    word& next = words.emplace_back();
    next.typed = text.substr(at, text.find_first_of(separators, at) - at);
    for (const unsigned char c : next.typed) next.text += static_cast<char>(std::tolower(c));
    at += next.typed.size();
    next.next = text[std::min(text.find_first_not_of(" \t", at), text.size())];
  }
  return words;
}

class list_reader {
 public:
  list_reader(const std::string& text, gpu_list& list) : words_(split(text)), list_(list) {}

  // False if the text names no GPU.
  bool run() {
    for (std::size_t at = 0; at < words_.size();) at += read(at);
    return found_;
  }

 private:
  // "" outside the list.
  std::string text_at(std::size_t at) const { return at < words_.size() ? words_[at].text : ""; }

  void add(sm gpu) {
    found_ = true;
    if (std::count(list_.gpus.begin(), list_.gpus.end(), gpu) == 0) list_.gpus.push_back(gpu);
  }

  // In arch=compute_80,code=sm_86 and in Bazel's compute_80:sm_86, the GPU is 8.6 alone.
  bool is_source_of_other_code(std::size_t at) const {
    if (!starts_with(words_[at].text, "compute")) return false;
    if (words_[at].next == ':') return true;
    if (!starts_with(text_at(at - 1), "arch")) return false;
    const bool code_follows = text_at(at + 1) == "code" || (text_at(at + 1) == "gpu" && text_at(at + 2) == "code");
    return code_follows || (at >= 2 && words_[at - 2].next == ',' && text_at(at - 3) == "code");
  }

  // Returns the number of words that it took.
  std::size_t read(std::size_t at) {
    const word& here = words_[at];
    if (const archpolicy::optional_target named = archpolicy::parse_target(here.text.c_str())) {
      if (here.next == '-' && archpolicy::parse_target(text_at(at + 1).c_str())) {
        throw std::invalid_argument("'" + here.typed + "-" + words_[at + 1].typed + "' is a range: list its GPUs");
      }
      if (!is_source_of_other_code(at)) add_target(here, named->sm);
      return 1;
    }
    if (const std::size_t taken = read_generation(at)) return taken;
    if (const std::size_t taken = read_product(at)) return taken;

    const bool is_suffix = at > 0 && (here.text == "ptx" || here.text == "real" || here.text == "virtual");
    const auto is_here = [&](const char* pattern) { return matches(pattern, here.text); };
    if (is_suffix || std::any_of(std::begin(fillers), std::end(fillers), is_here)) return 1;
    if (is_here("all") || is_here("common") || is_here("native") || is_here("auto")) {
      throw std::invalid_argument("'" + here.typed + "' depends on the toolkit or the machine: list the GPUs");
    }
    throw std::invalid_argument("'" + here.typed + "' is not a GPU that archpolicy knows: give a compute capability " +
                                "from 5.0 on, such as 8.6");
  }

  // The prefix of sm_130 shows that a GPU is meant.
  void add_target(const word& named, sm gpu) {
    const int major = gpu.number / 10;
    if (!archpolicy::is_known(gpu) && major >= 11 && major <= newest_major_release().major &&
        std::isdigit(static_cast<unsigned char>(named.text[0])) != 0) {
      list_.mistakes.push_back("'" + named.typed + "' looks like a CUDA version, and no known GPU has that compute " +
                               "capability: give a driver with --driver, or a new GPU as " +
                               archpolicy::target{gpu}.name().c_str());
    }
    add(gpu);
  }

  std::size_t read_generation(std::size_t at) {
    for (const std::size_t count : {2, 1}) {
      if (count == 2 && words_[at].next != '+') continue;
      const std::vector<sm> gpus = gpus_of_generation(text_at(at) + (count == 2 ? "+" + text_at(at + 1) : ""));
      for (const sm gpu : gpus) add(gpu);
      if (!gpus.empty()) return count;
    }
    return 0;
  }

  // Takes the longest run of words that names a product. A comma or a semicolon ends the run.
  std::size_t read_product(std::size_t at) {
    std::size_t taken = 0;
    sm gpu{};
    std::string name;
    for (std::size_t count = 1; count <= most_words_of_a_product && at + count <= words_.size(); ++count) {
      const word& last = words_[at + count - 1];
      name += last.text;
      name.erase(std::remove(name.begin(), name.end(), '_'), name.end());
      for (const product& each : products) {
        if (!matches(each.pattern, name)) continue;
        taken = count;
        gpu = {each.sm};
      }
      if (last.next == ',' || last.next == ';') break;
    }
    if (taken > 0) add(gpu);
    return taken;
  }

  std::vector<word> words_;
  gpu_list& list_;
  bool found_ = false;
};

}  // namespace

void add_gpus(const std::string& text, gpu_list& list) {
  if (!list_reader(text, list).run()) throw std::invalid_argument("'" + text + "' is not a GPU, such as 8.6 or H100");
}

}  // namespace inspector
