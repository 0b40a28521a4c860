#include "fatbin.hpp"

#include <algorithm>
#include <cstdio>
#include <sstream>

#include "analyse.hpp"

namespace lines {

void describe_fatbin(const char* architectures) {
  std::vector<archpolicy::image> images;
  std::vector<archpolicy::target> targets;
  std::istringstream entries(architectures);
  for (std::string marked, kind, name; std::getline(std::getline(entries, marked, ':'), kind, ':') >> name;) {
    const archpolicy::target code = *archpolicy::parse_target(name.c_str());
    images.push_back(kind == "cubin" ? cubin(code, *archpolicy::parse_target(marked.c_str())) : ptx(code));
    if (std::find(targets.begin(), targets.end(), code) == targets.end()) targets.push_back(code);
  }

  std::puts("\nWhat each compiled target gets for a long text:");
  for (const archpolicy::target code : targets) {
    for (const std::string& choice : explain(code)) std::printf("  %s\n", choice.c_str());
  }

  struct card {
    const char* name;
    archpolicy::sm sm;
  };
  std::puts("\nWhat these GPUs would load:");
  for (const card& gpu :
       {card{"T4", {75}}, card{"A100", {80}}, card{"RTX 3090", {86}}, card{"Jetson Orin", {87}}, card{"RTX 4090", {89}},
        card{"H100", {90}}, card{"B200", {100}}, card{"B300", {103}}, card{"RTX 5090", {120}}}) {
    std::printf("  %-12s ", gpu.name);
    if (const auto loaded = image_for(gpu.sm, images.data(), static_cast<int>(images.size()))) {
      std::printf("%s %s\n", images[loaded.index].code.name().c_str(),
                  loaded.outcome == archpolicy::load_outcome::jit ? "PTX, by JIT" : "cubin");
    } else {
      std::puts("nothing");
    }
  }
}

}  // namespace lines
