// The command line. See docs/inspector.md.
#include <getopt.h>

#include <algorithm>
#include <cstdio>
#include <map>

#include "commands.hpp"
#include "gpu_list.hpp"
#include "terminal.hpp"

namespace inspector {

namespace {

constexpr const char* usage =
    R"(usage: archpolicy check FILE... --gpu LIST [options]   pass only if each FILE holds device code, and all of it runs
       archpolicy inspect FILE... [options]            what binaries, packages or folders hold, and where they run
       archpolicy table                                the features and limits of each architecture
       archpolicy device                               the cards at hand, checked against the table

options of check and inspect:
  --gpu LIST          the GPUs on which everything must run, such as 8.6,H100, or the list that built the binary,
                      such as "8.0+PTX 9.0a", whose a, f and PTX images must be there (inspect's default: a survey)
  --driver 12.8       the driver, by its CUDA version or its own, such as 570
  --include PATTERN   in folders and packages, read only the binaries that match, such as '*cuda13*'
  --exclude PATTERN   in folders and packages, leave out whatever matches
  --no-jit            count JIT as failure
  --force-jit         judge as under CUDA_FORCE_PTX_JIT=1
  --allow-partial     accept a library of which only some containers run
  --verify            unpack and check every image
  --json              print JSON, with every container and every kernel that fails on a named GPU

exit status: 0 all is well
             1 something does not run, check found no device code, or the table is wrong
             2 bad usage, an unreadable file, or one that check had to skip)";

void complain(const std::string& text) { std::fprintf(stderr, "archpolicy: %s\n", escaped(text).c_str()); }

class arguments {
 public:
  // The first word of `argv` is the subcommand.
  arguments(int argc, char** argv) {
    std::vector<option> options;
    for (const char* name : {"gpu", "driver", "include", "exclude"}) {
      options.push_back({name, required_argument, nullptr, 0});
    }
    for (const char* name : {"no-jit", "force-jit", "allow-partial", "verify", "json"}) {
      options.push_back({name, no_argument, nullptr, 0});
    }
    options.emplace_back();

    // With "-:", getopt returns 1 for each file and ':' for a missing value, and prints nothing.
    int index = 0;
    for (int at = optind, code = 0; (code = getopt_long(argc, argv, "-:", options.data(), &index)) != -1; at = optind) {
      const std::string typed = argv[at];
      if (code == '?') throw std::invalid_argument("'" + typed + "' is not an option: --help lists them");
      if (code == ':') throw std::invalid_argument(typed + " needs a value");
      (code == 1 ? files : values_[options[index].name]).emplace_back(optarg != nullptr ? optarg : "");
    }
    files.insert(files.end(), argv + optind, argv + argc);
  }

  std::vector<std::string> values(const char* name) const {
    return has(name) ? values_.at(name) : std::vector<std::string>();
  }
  bool has(const char* name) const { return values_.count(name) != 0; }

  std::vector<std::string> files;

 private:
  std::map<std::string, std::vector<std::string>> values_;
};

void read_gpus(const arguments& given, query& asked) {
  gpu_list list;
  for (const std::string& text : given.values("gpu")) add_gpus(text, asked.driver, list);
  if (asked.is_gate && list.gpus.empty()) throw std::invalid_argument("check needs --gpu, such as --gpu 8.0,9.0");
  if (asked.is_gate && !list.mistakes.empty()) throw std::invalid_argument(list.mistakes[0]);
  for (const std::string& mistake : list.mistakes) complain("warning: " + mistake);
  for (const std::string& notice : list.notices) complain("notice: " + notice);
  asked.gpus = list.gpus;
  asked.demands = list.demands;
}

query read_query(const arguments& given, bool is_gate) {
  query asked;
  asked.is_gate = is_gate;
  if (given.values("driver").size() > 1) throw std::invalid_argument("give --driver once");
  if (given.has("driver")) asked.driver = parse_driver(given.values("driver")[0]);
  read_gpus(given, asked);
  if (given.has("no-jit") && given.has("force-jit")) {
    throw std::invalid_argument("--no-jit and --force-jit leave nothing to run");
  }
  if (given.has("no-jit")) asked.jit = archpolicy::jit_mode::disabled;
  if (given.has("force-jit")) asked.jit = archpolicy::jit_mode::forced;
  asked.allow_partial = given.has("allow-partial");
  asked.verify = given.has("verify");
  if (!given.has("json")) asked.failures_shown = is_gate ? 1 : 10;
  if (asked.gpus.empty()) asked.failures_shown = 3;
  return asked;
}

selection read_selection(const arguments& given) {
  selection chosen;
  for (const std::string& pattern : given.values("include")) chosen.include(pattern);
  for (const std::string& pattern : given.values("exclude")) chosen.exclude(pattern);
  return chosen;
}

// Runs `inspect` or `check`, whichever argv starts with.
exit_code judge_files(int argc, char** argv) {
  const std::string command = argv[0];
  const arguments given(argc, argv);
  const query asked = read_query(given, command == "check");
  if (given.files.empty()) throw std::invalid_argument(command + " needs a file or a folder");

  const inspection result = inspect_paths(given.files, read_selection(given), asked);
  const bool as_json = given.has("json");
  if (asked.is_gate && !as_json) {
    print_check(result, asked);
    return result.status;
  }
  for (const unread_file& each : result.unreadable) complain(each.name + ": " + each.reason);
  for (const unread_file& each : result.skipped) complain("warning: skipped " + each.name + ": " + each.reason);
  as_json ? print_json(result, asked) : print_text(result, asked);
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
  } else if (command == "check" || command == "inspect") {
    return judge_files(argc - 1, argv + 1);
  } else if (command != "table" && command != "device" && command != "--version") {
    throw std::invalid_argument("'" + command + "' is not a command: they are check, inspect, table and device");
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

exit_code run_command_line(int argc, char** argv) {
  try {
    const exit_code status = run(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw std::runtime_error("cannot write the output");
    return status;
  } catch (const std::exception& error) {
    complain(error.what());
    return trouble;
  }
}

}  // namespace inspector
