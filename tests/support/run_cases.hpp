// Runs a program's doctest cases. It is for the file that implements doctest.
#pragma once

#include <doctest/doctest.h>

#include <cstdio>

namespace test {

inline int cases_run = 0;

struct case_counter : doctest::IReporter {
  explicit case_counter(const doctest::ContextOptions&) {}
  void test_case_start(const doctest::TestCaseData&) override { ++cases_run; }

  void report_query(const doctest::QueryData&) override {}
  void test_run_start() override {}
  void test_run_end(const doctest::TestRunStats&) override {}
  void test_case_reenter(const doctest::TestCaseData&) override {}
  void test_case_end(const doctest::CurrentTestCaseStats&) override {}
  void test_case_exception(const doctest::TestCaseException&) override {}
  void subcase_start(const doctest::SubcaseSignature&) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData&) override {}
  void log_message(const doctest::MessageData&) override {}
  void test_case_skipped(const doctest::TestCaseData&) override {}
};

// doctest passes a run whose filter matches no case. This does not.
inline int run_cases(int argc, char** argv) {
  doctest::registerReporter<case_counter>("counter", 0, false);
  doctest::Context context(argc, argv);
  const int result = context.run();
  if (cases_run > 0 || context.shouldExit()) return result;
  std::puts("no test case ran");
  return 1;
}

}  // namespace test
