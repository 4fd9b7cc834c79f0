// FasterPAM on a given matrix, which the dump holds as one array.
//
// Words: SIZE K RUNS

#include <cstddef>

#include "job.hpp"
#include "spare/clustering/faster_pam.hpp"

namespace {

void Run(bench::Job& job) {
  const bench::Values matrix = job.Arrays().at(0);
  const auto size = static_cast<std::size_t>(job.Number(0));
  spare::FasterPam pam;
  pam.K() = job.Number(1);
  job.Report([&] {
    double total = 0;
    for (pam.Seed() = 0; static_cast<double>(pam.Seed()) < job.Number(2); ++pam.Seed())
      total += pam.OnMatrix(matrix.data(), size).cost;
    return total / job.Number(2);
  });
}

}  // namespace

int main(int count, char** words) { return bench::Main(count, words, Run); }
