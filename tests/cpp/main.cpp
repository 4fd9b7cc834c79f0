#include <cstdlib>
#include <exception>
#include <iostream>

#include "check.hpp"
#include "spare/engine/simd/dispatch.hpp"

constexpr int kSkipped = 77;

int main() {
  if (std::getenv("SPARE_SIMD") != nullptr &&
      spare::detail::SimdCap() > spare::detail::SupportedSimd()) {
    std::cout << "Skipped: this processor lacks these vector instructions\n";
    return kSkipped;
  }
  int failures = 0;
  for (const check::Test* test : check::Test::All()) {
    try {
      test->body();
      continue;
    } catch (const check::Failure& failure) {
      std::cerr << test->name << ", " << failure.message << '\n';
    } catch (const std::exception& error) {
      std::cerr << test->name << " threw: " << error.what() << '\n';
    }
    ++failures;
  }
  std::cout << check::Test::All().size() << " tests, " << failures << " failed\n";
  return failures > 0 || check::Test::All().empty() ? 1 : 0;
}
