#include "models.hpp"

#include <regex>

namespace inspector {

namespace {

// The matcher recurses on its input, so it is given nothing longer than any model.
constexpr std::size_t longest_model = 32;

struct row {
  int sm;
  const char* models;  // A regular expression.
};

// The letters after a data-centre model, as in A100DX or H100XM, are those of its vGPU profiles.
constexpr row rows[] = {
    {30, "gtx860m"},
    {50, "gtx(745|750(ti)?|(8[56]0|9[56]0)[ma])|(8[34]0|[89]45|9[34]0)[ma]|9[234]0mx|mx1[13]0"},
    {50, "m10|m(500m|520|600m|620|1000m|1200|2000m)|k(620|1200|2200)m?|nvs810"},
    {52, "gtx(9[5-8]0(ti)?|9(65|70|80)m)|(gtx)?titanx"},
    {52, "m[46]0?|m(2000|2200|[345]000m?|5500|6000)"},
    {53, "jetsonnano|tx1|tegrax1"},
    {60, "p100[cx]?|gp100"},
    {61, "gtx?10[13-8]0(ti)?|mx(150|[23][35]0)|titanx(p|pascal)?"},
    {61, "p(4|6|10|40|10[246])|p([456]00|[56]20|[1-6][02]00)"},
    {62, "tx2i?|tegrax2"},
    {70, "v100(s|l|x|dx?)?|gv100|pg50[03]|titanv"},
    {72, "xavier"},
    {75, "(gtx16[356]0|rtx20[678]0)(ti|super)?|mx[45]50|titanrtx|cmp[345]0hx"},
    {75, "(rtx)?t(4g?|10x?)|t([456]00e?|550|1[02]00|2000)|(quadro)?rtx[34568]000|gridrtx[68]000p?"},
    {75, "dgxdisplay|dseriesd24[58]0"},
    {80, "a[18]00([abx]|dx?)?|a30x?|ax800|pg50[69]|cmp170hx"},
    {86, "rtx(2050|30[5-9]0(ti)?)|mx570a?|cmp[79]0hx"},
    {86, "a(2|10[gm]?|16|40)|(rtx)?a([45]00|[1-6][05]00h?)"},
    {87, "orin(nano)?"},
    {89, "rtx(40[5-9]0(ti|super|tisuper|d)?|3050a)"},
    {89, "l(2|4|20|40[gs]?)|rtx(500|[1-6][05]00e?|5880)(ada)?"},
    {90, "h(20|[128]00)(b|l|x[lms]?)?|gh200l?"},
    {100, "b[12]00x?|gb200"},
    {103, "b300x?|gb300"},
    {110, "thor|t[45]000"},
    {120, "rtx50[5-9]0(ti|super|d)?"},
    {120, "rtx(pro)?(500|[1-6][05]00|6000d)(blackwell)?"},
    {121, "gb10|dgxspark"},
};

}  // namespace

std::vector<archpolicy::sm> gpus_of_model(const std::string& name) {
  static const std::vector<std::regex> patterns = [] {
    std::vector<std::regex> compiled;
    for (const row& each : rows) compiled.emplace_back(each.models);
    return compiled;
  }();
  std::vector<archpolicy::sm> gpus;
  for (std::size_t i = 0; i < patterns.size() && name.size() <= longest_model; ++i) {
    if (std::regex_match(name, patterns[i])) gpus.push_back({rows[i].sm});
  }
  return gpus;
}

}  // namespace inspector
