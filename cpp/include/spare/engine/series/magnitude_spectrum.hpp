#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <unsupported/Eigen/FFT>
#include <vector>

namespace spare::detail {

/// The magnitudes of the discrete Fourier transforms of real series of one length. Serves one
/// thread.
///
/// Eigen's transform takes time in proportion to the length's prime factors. Where one is large,
/// the transform is written as a convolution instead, whose size is a power of two (Bluestein).
class MagnitudeSpectrum {
 public:
  explicit MagnitudeSpectrum(std::size_t length) : length_(length), spectrum_(length) {
    std::size_t rest = length;
    for (std::size_t factor = 2; factor <= 13; ++factor)
      while (rest % factor == 0) rest /= factor;
    if (rest == 1 && length > 4) return;
    std::size_t size = 4;
    while (size < length + Size()) size *= 2;
    for (std::size_t k = 0; k < length; ++k) {
      const auto turns = static_cast<double>(k * k % (2 * length)) / static_cast<double>(length);
      chirp_.push_back(std::polar(1.0, -std::acos(-1.0) * turns));
    }
    padded_.resize(size), filter_.resize(size), spectrum_.resize(size);
    for (std::size_t k = 0; k < Size(); ++k) padded_[k] = std::conj(chirp_[k]);
    for (std::size_t k = 1; k < length; ++k) padded_[size - k] = std::conj(chirp_[k]);
    fft_.fwd(filter_.data(), padded_.data(), static_cast<Eigen::Index>(size));
  }

  std::size_t Size() const { return length_ / 2 + 1; }

  /// Writes `Size()` magnitudes.
  void Of(const double* values, double* out) {
    const auto size = static_cast<Eigen::Index>(spectrum_.size());
    if (chirp_.empty()) {
      fft_.fwd(spectrum_.data(), values, size);
    } else {
      std::fill(padded_.begin(), padded_.end(), 0);
      for (std::size_t k = 0; k < length_; ++k) padded_[k] = chirp_[k] * values[k];
      fft_.fwd(spectrum_.data(), padded_.data(), size);
      for (std::size_t k = 0; k < padded_.size(); ++k) padded_[k] = spectrum_[k] * filter_[k];
      fft_.inv(spectrum_.data(), padded_.data(), size);
    }
    for (std::size_t k = 0; k < Size(); ++k) out[k] = std::sqrt(std::norm(spectrum_[k]));
  }

 private:
  std::size_t length_;
  Eigen::FFT<double> fft_;
  std::vector<std::complex<double>> spectrum_, chirp_, filter_, padded_;
};

}  // namespace spare::detail
