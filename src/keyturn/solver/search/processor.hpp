// Chooses at run time between two compilations of a loop, since a wheel must run on any processor.
#pragma once

#include <functional>

#include "machine.hpp"
#include "meter.hpp"

namespace keyturn {

// Four words, to which each operation applies separately.
struct PortableLanes {
    uint64_t words[4];

    uint64_t operator[](int lane) const { return words[lane]; }

    template <class Operation>
    PortableLanes zip(const PortableLanes& other, Operation operation) const {
        return {{operation(words[0], other[0]), operation(words[1], other[1]), operation(words[2], other[2]),
                 operation(words[3], other[3])}};
    }
    PortableLanes operator|(const PortableLanes& other) const { return zip(other, std::bit_or<>()); }
    PortableLanes operator&(const PortableLanes& other) const { return zip(other, std::bit_and<>()); }
    PortableLanes operator^(const PortableLanes& other) const { return zip(other, std::bit_xor<>()); }
    PortableLanes operator+(const PortableLanes& other) const { return zip(other, std::plus<>()); }
    PortableLanes operator~() const { return {{~words[0], ~words[1], ~words[2], ~words[3]}}; }
    PortableLanes operator>>(const PortableLanes& other) const {
        return zip(other, [](uint64_t word, uint64_t bits) { return word >> bits; });
    }
};

// A tag that tells the work which instructions it is compiled for.
struct Portable {
    using Lanes = PortableLanes;
};

inline uint64_t pack_flags(Portable, const uint8_t* flags) { return pack_flags(flags); }

// MSVC cannot compile one function for another processor, and mingw-w64's GCC misaligns the stack for AVX.
#if defined(__GNUC__) && defined(__x86_64__) && !defined(_WIN32)
struct Avx2 {
    typedef uint64_t Lanes __attribute__((vector_size(32)));
};

__attribute__((target("avx2"))) inline uint64_t pack_flags(Avx2, const uint8_t* flags) {
    typedef char Bytes __attribute__((vector_size(32)));
    Bytes low, high;
    std::memcpy(&low, flags, 32), std::memcpy(&high, flags + 32, 32);
    return uint32_t(__builtin_ia32_pmovmskb256(-low)) | uint64_t(__builtin_ia32_pmovmskb256(-high)) << 32;
}

inline bool has_avx2() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("popcnt");
}

// `flatten` inlines all that the work calls, so all of it is compiled for this target.
template <class Work>
__attribute__((target("avx2,bmi,bmi2,popcnt"), flatten)) auto with_avx2(Work work) {
    return work(Avx2());
}
#else
inline bool has_avx2() { return false; }

template <class Work>
auto with_avx2(Work work) {
    return work(Portable());
}
#endif

// Do some work with AVX2, BMI and popcnt if the processor has them, and with the baseline instructions if not.
template <class Work>
auto accelerated(const Meter& meter, Work work) {
    return !meter.portable && has_avx2() ? with_avx2(work) : work(Portable());
}

}  // namespace keyturn
