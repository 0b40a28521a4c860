#include "gpu_list.hpp"

#include <algorithm>
#include <stdexcept>

#include "gpu_name.hpp"

namespace inspector {

namespace {

using archpolicy::sm;
using archpolicy::suffix;
using archpolicy::target;

bool is_any(const std::string& text, std::initializer_list<const char*> choices) {
  return std::find(choices.begin(), choices.end(), text) != choices.end();
}

bool is_suffix(const std::string& text) { return is_any(text, {"ptx", "real", "virtual"}); }
bool is_flag(const std::string& text) { return is_any(text, {"gencode", "generate", "architecture", "arch", "code"}); }
bool is_open_ended(const std::string& text) { return is_any(text, {"all", "common", "native", "auto"}); }

// Whether the word is any part of a list other than a GPU's name.
bool is_entry(const word& each) {
  return archpolicy::parse_target(each.text.c_str()) || !gpus_of_generation(each.text).empty() ||
         is_suffix(each.text) || is_flag(each.text) || is_open_ended(each.text);
}

// How an entry stands to the PTX of its target.
enum class ptx_use {
  none,
  implied,  // It builds PTX, but is also a way to name a GPU, as 86 and Ampere are.
  also,
  only,
};

class list_reader {
 public:
  list_reader(const std::string& text, version driver, gpu_list& list)
      : words_(split_words(text)), driver_(driver), list_(list) {}

  // False if the text names no GPU.
  bool run() {
    for (std::size_t at = 0; at < words_.size();) at = read(at);
    return found_;
  }

 private:
  // "" outside the list.
  std::string text_at(std::size_t at) const { return at < words_.size() ? words_[at].text : ""; }
  archpolicy::optional_target target_at(std::size_t at) const { return archpolicy::parse_target(text_at(at).c_str()); }

  // Returns the first word past the entry.
  std::size_t read(std::size_t at) {
    const word& here = words_[at];
    if (const std::size_t end = read_pair(at); end != at) return end;
    if (target_at(at)) return read_target(at);
    if (is_flag(here.text) || (is_suffix(here.text) && at > 0)) return at + 1;
    if (is_suffix(here.text)) throw std::invalid_argument("'" + here.typed + "' follows no GPU, as it does in 8.6+PTX");
    if (is_open_ended(here.text)) {
      throw std::invalid_argument("'" + here.typed + "' depends on the toolkit or the machine: list the GPUs");
    }
    if (is_entry(here)) return read_generation(at);
    const named_gpu name = read_gpu_name(words_, at, is_entry);
    if (name.gpu) add({*name.gpu}, use_by_suffix(name.end, ptx_use::none));
    return name.end;
  }

  std::size_t read_generation(std::size_t at) {
    std::vector<sm> gpus = gpus_of_generation(text_at(at) + words_[at].next() + text_at(at + 1));
    const std::size_t end = at + (gpus.empty() ? 1 : 2);
    if (gpus.empty()) gpus = gpus_of_generation(text_at(at));
    for (const sm gpu : gpus) add({gpu}, use_by_suffix(end, ptx_use::implied));
    return end;
  }

  std::size_t read_target(std::size_t at) {
    const word& here = words_[at];
    const target named = *target_at(at);
    if (here.next() == '-' && target_at(at + 1)) {
      throw std::invalid_argument("'" + here.typed + "-" + words_[at + 1].typed + "' is a range: list its GPUs");
    }
    note_cuda_version(here, named.sm);

    // PyTorch's 8.6(8.0) is an sm_86 cubin from compute_80, and its +PTX is that of the source.
    if (here.gap == "(" && target_at(at + 1) && words_[at + 1].next() == ')') {
      add_cubin(named, *target_at(at + 1));
      if (text_at(at + 2) == "ptx") add(*target_at(at + 1), ptx_use::only);
      return at + 2;
    }

    // CMake's 86 builds PTX, and so does compute_86 in every dialect. 8.6 and sm_86 build none.
    ptx_use use = here.text.find_first_of("s.") == std::string::npos ? ptx_use::implied : ptx_use::none;
    if (starts_with(here.text, "compute")) use = ptx_use::only;
    // nvcc's -arch adds the PTX of the target, and that of its plain form.
    if (starts_with(text_at(at - 1), "arch")) {
      list_.demands.built_ptx.insert(list_.demands.built_ptx.end(), {named, {named.sm}});
    }
    add(named, use_by_suffix(at + 1, use));
    return at + 1;
  }

  ptx_use use_by_suffix(std::size_t at, ptx_use otherwise) const {
    if (text_at(at) == "ptx") return otherwise == ptx_use::only ? otherwise : ptx_use::also;
    if (text_at(at) == "virtual") return ptx_use::only;
    return text_at(at) == "real" ? ptx_use::none : otherwise;
  }

  // Reads one of nvcc's pairs, arch=SOURCE,code=CODES in either order, or Bazel's SOURCE:CODES. The GPUs are those of
  // the codes alone. Returns `at` if no pair starts there.
  std::size_t read_pair(std::size_t at) {
    const auto is_source = [&](std::size_t i) { return starts_with(text_at(i), "compute") && target_at(i); };
    if (is_source(at) && words_[at].next() == ':') return add_codes(at, at + 1);
    if (starts_with(text_at(at), "arch") && is_source(at + 1)) {
      const std::size_t code = at + (text_at(at + 2) == "gpu" ? 3 : 2);
      if (text_at(code) == "code") return add_codes(at + 1, code + 1);
    }
    if (text_at(at) == "code") {
      const std::size_t end = end_of_codes(at + 1);
      if (text_at(end) == "arch" && is_source(end + 1)) return add_codes(end + 1, at + 1) + 2;
    }
    return at;
  }

  // Commas join the codes of a pair. A code has a prefix, and is not the source of Bazel's next pair.
  std::size_t end_of_codes(std::size_t at) const {
    while (target_at(at) && words_[at].text.find('_') != std::string::npos && words_[at].next() != ':') {
      if (words_[at++].gap.find(',') == std::string::npos) break;
    }
    return at;
  }

  std::size_t add_codes(std::size_t source, std::size_t first) {
    const std::size_t end = end_of_codes(first);
    for (std::size_t at = first; at < end; ++at) {
      if (starts_with(text_at(at), "compute")) {
        add(*target_at(at), ptx_use::only);
      } else {
        add_cubin(*target_at(at), *target_at(source));
      }
    }
    return end;
  }

  // nvcc marks a cubin from `f` code as such.
  void add_cubin(target marked, target source) {
    if (source.suffix == suffix::f && marked.suffix == suffix::none) marked.suffix = suffix::f;
    add(marked, ptx_use::none);
  }

  void note_cuda_version(const word& named, sm gpu) {
    const int major = gpu.number / 10;
    // The prefix of sm_130 shows that a GPU is meant.
    if (!archpolicy::is_known(gpu) && major >= 11 && major <= newest_major_release().major &&
        std::isdigit(static_cast<unsigned char>(named.text[0])) != 0) {
      list_.mistakes.push_back("'" + named.typed + "' looks like a CUDA version, and no known GPU has that compute " +
                               "capability: give a driver with --driver, or a new GPU as " +
                               target{gpu}.name().c_str());
    }
  }

  void add(target named, ptx_use use) {
    add_gpu(named.sm);
    if (named.suffix == suffix::f) add_family(named);
    if (named.suffix != suffix::none && use != ptx_use::only) list_.demands.all.push_back({image_kind::cubin, named});
    if (use != ptx_use::none) list_.demands.built_ptx.push_back(named);
    if (use == ptx_use::also || use == ptx_use::only) list_.demands.all.push_back({image_kind::ptx, named});
    if (use == ptx_use::also && named.suffix != suffix::none) {
      list_.notices.push_back(std::string("PTX ") + (named.name().c_str() + 3) + " serves no later GPU" +
                              (named.suffix == suffix::f ? " outside its family" : "") +
                              ": only plain PTX does, as in " + to_string(named.sm) + "+PTX");
    }
  }

  // The other name of the entry's own chip is no other GPU.
  void add_family(target family) {
    for (int i = 0; i < archpolicy::known_sm_count; ++i) {
      const sm gpu = archpolicy::known_sm(i);
      if (!family.runs_on(gpu) || archpolicy::detail::same_chip(family.sm, gpu)) continue;
      if (!driver_ || !(driver_ < first_driver_for_gpu(gpu))) add_gpu(gpu);
    }
  }

  void add_gpu(sm gpu) {
    found_ = true;
    if (std::count(list_.gpus.begin(), list_.gpus.end(), gpu) == 0) list_.gpus.push_back(gpu);
  }

  std::vector<word> words_;
  version driver_;
  gpu_list& list_;
  bool found_ = false;
};

}  // namespace

void add_gpus(const std::string& text, version driver, gpu_list& list) {
  if (!list_reader(text, driver, list).run()) {
    throw std::invalid_argument("'" + text + "' is not a GPU, such as 8.6 or H100");
  }
}

}  // namespace inspector
