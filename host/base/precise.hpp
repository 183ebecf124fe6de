// A number with 60 significant digits, for coordinates that a double cannot tell apart.
#pragma once

#include <memory>
#include <string>

namespace pendula {

struct CosineAndSine {
    double cos, sin;
};

// As `Precise::direction`, for an angle that a double holds. That is some thirty times as fast.
CosineAndSine direction_of_degrees(double degrees);
CosineAndSine direction_of_radians(double radians);

class Precise {
  public:
    Precise(double value = 0);                     // NOLINT(google-explicit-constructor): widening loses nothing
    explicit Precise(const std::string& decimal);  // such as "-1.5e-18"; the caller has checked its form

    static Precise pi();

    double to_double() const;
    std::string text(int significant_digits = 45) const;  // without trailing zeros

    Precise rounded() const;  // to a whole number
    Precise power_of_ten() const;
    Precise log10() const;

    // Read as degrees: the cosine and sine, exact at multiples of 90°, and the same after any number of whole turns.
    CosineAndSine direction() const;
    // Read as degrees: the sine, to all digits.
    Precise sine() const;
    // Read as degrees: the same angle in [−180°, 180°].
    Precise wrapped() const;

    friend Precise operator+(const Precise& a, const Precise& b);
    friend Precise operator-(const Precise& a, const Precise& b);
    friend Precise operator*(const Precise& a, const Precise& b);
    friend Precise operator/(const Precise& a, const Precise& b);

  private:
    struct Value;  // keeps Boost.Multiprecision, which is slow to compile, in one file
    explicit Precise(const Value& value);

    std::shared_ptr<const Value> value_;
};

}  // namespace pendula
