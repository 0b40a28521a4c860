// The command line. See docs/inspector.md.
#define CXXOPTS_NO_REGEX
#include <cxxopts.hpp>

#include <algorithm>
#include <clocale>
#include <cstdio>

#include "commands.hpp"
#include "terminal.hpp"
#include "walk.hpp"

namespace inspector {

namespace {

constexpr const char* usage =
    R"(usage: archpolicy inspect FILE... [options]   what binaries, wheels or folders hold, and where they run
       archpolicy table                      the features and limits of each architecture
       archpolicy device                     the cards at hand, checked against the table

options of inspect:
  --gpu 8.6         a GPU on which everything must run; repeat it or give a list (default: survey all known GPUs)
  --driver 12.8     the driver, by its CUDA version or its own, such as 570
  --no-jit          count JIT as failure
  --force-jit       judge as under CUDA_FORCE_PTX_JIT=1
  --allow-partial   accept a library of which only some containers run
  --verify          unpack and check every image
  --json            print JSON, with every container and every kernel that fails on a named GPU

exit status: 0 all is well, 1 something does not run or the table is wrong, 2 bad usage or an unreadable file)";

void complain(const std::string& text) { std::fprintf(stderr, "archpolicy: %s\n", escaped(text).c_str()); }

void add_gpus(std::string list, std::vector<archpolicy::sm>& gpus) {
  std::replace_if(
      list.begin(), list.end(), [](char c) { return c == ',' || c == ';'; }, ' ');
  std::istringstream words(list);
  std::string word;
  words >> word;
  do {
    const archpolicy::optional_target named = archpolicy::parse_target(word.c_str());
    if (!named) throw std::invalid_argument("'" + word + "' is not a GPU's compute capability, such as 8.6");
    if (std::count(gpus.begin(), gpus.end(), named->sm) == 0) gpus.push_back(named->sm);
  } while (words >> word);
}

query read_query(const cxxopts::ParseResult& given) {
  query asked;
  for (const cxxopts::KeyValue& option : given.arguments()) {
    if (option.key() == "gpu") add_gpus(option.value(), asked.gpus);
  }
  if (given.count("driver") > 1) throw std::invalid_argument("give --driver once");
  if (given.count("driver") == 1) asked.driver = parse_driver(given["driver"].as<std::string>());
  const bool no_jit = given["no-jit"].as<bool>();
  const bool force_jit = given["force-jit"].as<bool>();
  if (no_jit && force_jit) throw std::invalid_argument("--no-jit and --force-jit leave nothing to run");
  if (no_jit) asked.jit = archpolicy::jit_mode::disabled;
  if (force_jit) asked.jit = archpolicy::jit_mode::forced;
  asked.allow_partial = given["allow-partial"].as<bool>();
  asked.verify = given["verify"].as<bool>();
  if (!given["json"].as<bool>()) asked.failures_shown = 10;
  if (asked.gpus.empty()) asked.failures_shown = 3;
  return asked;
}

inspection inspect_paths(const std::vector<std::string>& paths, const query& asked) {
  inspection result;
  visitor visit;
  visit.library = [&](const std::string& name, const file& from, std::vector<container> containers) {
    result.libraries.push_back(judge(name, from, std::move(containers), asked));
    for (const gpu_report& gpu : result.libraries.back().gpus) {
      if (!gpu.accepted && !asked.gpus.empty()) result.status = std::max(result.status, finding);
    }
  };
  visit.unreadable = [&](const std::string& name, const std::string& reason) {
    complain(name + ": " + reason);
    result.unreadable.push_back({name, reason});
    result.status = trouble;
  };
  for (const std::string& path : paths) walk(path, visit);
  return result;
}

exit_code inspect(int argc, char** argv) {
  cxxopts::Options options("archpolicy");
  for (const char* name : {"gpu", "driver"}) options.add_options()(name, "", cxxopts::value<std::string>());
  for (const char* name : {"no-jit", "force-jit", "allow-partial", "verify", "json"}) options.add_options()(name, "");
  const cxxopts::ParseResult given = options.parse(argc, argv);
  const query asked = read_query(given);
  if (given.unmatched().empty()) throw std::invalid_argument("inspect needs a file or a folder");

  const inspection result = inspect_paths(given.unmatched(), asked);
  given["json"].as<bool>() ? print_json(result, asked) : print_text(result, asked);
  return result.status;
}

exit_code run(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.empty()) {
    std::fprintf(stderr, "%s\n", usage);
    return trouble;
  }
  const auto asks_for_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  const std::string& command = words[0];
  if (command == "help" || std::any_of(words.begin(), std::find(words.begin(), words.end(), "--"), asks_for_help)) {
    print_line(usage);
  } else if (command == "inspect") {
    return inspect(argc - 1, argv + 1);
  } else if (command != "table" && command != "device" && command != "--version") {
    throw std::invalid_argument("'" + command + "' is not a command: they are inspect, table and device");
  } else if (words.size() > 1) {
    throw std::invalid_argument(command + " takes no arguments");
  } else if (command == "device") {
    return print_devices();
  } else if (command == "table") {
    print_table();
  } else {
    print_line("archpolicy " ARCHPOLICY_VERSION_TEXT);
  }
  return all_well;
}

}  // namespace

}  // namespace inspector

int main(int argc, char** argv) {
  // Wheels name their members in UTF-8, which libarchive passes on only in a locale that can hold it.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  try {
    const int status = inspector::run(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw std::runtime_error("cannot write the output");
    return status;
  } catch (const std::exception& error) {
    inspector::complain(error.what());
    return inspector::trouble;
  }
}
