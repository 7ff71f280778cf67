// Text for printf, as .NET writes it in the invariant culture.
#pragma once
#include "core.cuh"

namespace cudafy {

// UTF-8. It holds any number with up to 99 decimals.
struct Text {
    char bytes[520];
    int length = 0;

    __device__ Text() { bytes[0] = 0; }

    __device__ void add(int byte) {
        bytes[length++] = char(byte);
        bytes[length] = 0;
    }

    __device__ void add(const char* text) {
        while (*text != 0) {
            add(*text++);
        }
    }
};

// Exact, with the lowest digit first. The smallest doubles have 767 digits.
struct Digits {
    unsigned char digit[776];
    int count = 0;

    // `significand` times 2 to the `power`, and times 10 to the -`power` if that is negative.
    __device__ __noinline__ Digits(unsigned long long significand, int power) {
        put_above(significand);
        for (int left = power < 0 ? -power : power; left > 0; left -= 20) {
            unsigned long long factor = 1, carry = 0;
            for (int i = 0; i < left && i < 20; ++i) {
                factor *= power < 0 ? 5 : 2;
            }
            for (int i = 0; i < count; ++i, carry /= 10) {
                carry += digit[i] * factor;
                digit[i] = carry % 10;
            }
            put_above(carry);
        }
    }

    __device__ void put_above(unsigned long long number) {
        for (; number != 0; number /= 10) {
            digit[count++] = number % 10;
        }
    }

    __device__ int at(int place) const { return place >= 0 && place < count ? digit[place] : 0; }

    __device__ int lowest_place() const {
        int place = 0;
        while (place < count && digit[place] == 0) {
            ++place;
        }
        return place;
    }

    __device__ __noinline__ int compare(const Digits& other) const {
        int place = count > other.count ? count : other.count;
        while (place > 0 && at(place) == other.at(place)) {
            --place;
        }
        return at(place) - other.at(place);
    }

    __device__ bool rounds_up(int place, bool ties_to_even) const {
        const bool is_tie = at(place - 1) == 5 && lowest_place() == place - 1;
        return is_tie && ties_to_even ? at(place) % 2 != 0 : at(place - 1) >= 5;
    }

    // Clears the digits below `place`, and adds one there if `up`.
    __device__ __noinline__ void cut(int place, bool up) {
        for (int i = 0; i < place && i < count; ++i) {
            digit[i] = 0;
        }
        for (; up && place < count; ++place) {
            up = digit[place] == 9;
            digit[place] = up ? 0 : digit[place] + 1;
        }
        put_above(up ? 1 : 0);
        count = lowest_place() == count ? 0 : count;
    }

    __device__ void round(int place, bool ties_to_even) { cut(place, rounds_up(place, ties_to_even)); }
};

// A number on its way to text. Its units are at `point` among the digits.
struct Number {
    Digits digits;
    int point;
    bool ties_to_even;

    __device__ int exponent() const { return digits.count == 0 ? 0 : digits.count - 1 - point; }

    // Keeps the fewest digits that lie between the bounds.
    __device__ __noinline__ void shorten(const Digits& low, const Digits& high, bool bounds_count) {
        for (int place = digits.count - 1; place > 0; --place) {
            const bool nearest = digits.rounds_up(place, true);
            for (int other = 0; other < 2; ++other) {
                Digits shorter = digits;
                shorter.cut(place, nearest != (other == 1));
                if (shorter.compare(low) + bounds_count > 0 && high.compare(shorter) + bounds_count > 0) {
                    digits = shorter;
                    return;
                }
            }
        }
    }

    __device__ __noinline__ void write_digits(Text& text, int units, int decimals, bool grouped) const {
        for (int place = digits.count - 1 > units ? digits.count - 1 : units; place >= units - decimals; --place) {
            text.add('0' + digits.at(place));
            text.add(place == units && decimals > 0                         ? "."
                     : grouped && place > units && (place - units) % 3 == 0 ? ","
                                                                            : "");
        }
    }

    __device__ __noinline__ void write_scientific(Text& text, int decimals, char letter, int width) const {
        write_digits(text, point + exponent(), decimals, false);
        text.add(letter);
        text.add(exponent() < 0 ? '-' : '+');
        const int size = exponent() < 0 ? -exponent() : exponent();
        for (int unit = size >= 100 || width == 3 ? 100 : 10; unit != 0; unit /= 10) {
            text.add('0' + size / unit % 10);
        }
    }

    // `format` is one of .NET's letters E, F, G, N and P, or '0' for a pattern such as "0.00".
    __device__ __noinline__ void write(Text& text, char format, int precision) {
        const char letter = format >= 'a' ? 'e' : 'E';
        format = format >= 'a' ? format - 'a' + 'A' : format;
        point -= format == 'P' && digits.count != 0 ? 2 : 0;
        const int kept = format == 'E' ? precision + 1 : precision;
        digits.round(format == 'E' || format == 'G' ? digits.count - kept : point - precision,
                     ties_to_even && format != '0');
        const int lowest = digits.count == 0 ? point : digits.lowest_place();
        if (format == 'E') {
            write_scientific(text, precision, letter, 3);
        } else if (format != 'G') {
            write_digits(text, point, precision, format == 'N' || format == 'P');
            text.add(format == 'P' ? " %" : "");
        } else if (exponent() >= precision || exponent() < -4) {
            write_scientific(text, digits.count - 1 - lowest, letter, 2);
        } else {
            write_digits(text, point, point > lowest ? point - lowest : 0, false);
        }
    }
};

template <typename T>
__device__ __noinline__ void write_integer(Text& text, T value, char format, int precision) {
    const bool is_negative = value < T(1) && value != T(0);
    text.add(is_negative ? "-" : "");
    Number{{is_negative ? 0ull - value : 0ull + value, 0}, 0, false}.write(text, format, precision);
}

__device__ inline __noinline__ void write_binary(Text& text, unsigned long long value, int least_digits) {
#pragma unroll 1
    for (int bit = 98; bit >= 0; --bit) {
        const unsigned long long rest = bit < 64 ? value >> bit : 0;
        text.add(rest == 0 && bit >= least_digits ? "" : rest % 2 != 0 ? "1" : "0");
    }
}

// Format G with precision 0 gives the shortest text that reads back as the same number.
__device__ inline __noinline__ void write_real(Text& text, unsigned long long bits, bool is_double, char format,
                                               int precision) {
    const int width = is_double ? 52 : 23, top = is_double ? 2047 : 255;
    const unsigned long long fraction = bits & ((1ull << width) - 1);
    const int biased = int(bits >> width) & top;
    text.add(bits >> width > top && (biased != top || fraction == 0) ? "-" : "");
    if (biased == top) {
        text.add(fraction != 0 ? "NaN" : "Infinity");
        return;
    }
    // In quarters of the last bit, so that the midpoints to its neighbours are whole numbers too.
    const unsigned long long quarters = (fraction | (biased != 0 ? 1ull << width : 0)) * 4;
    const int power = quarters == 0 ? 0 : (biased != 0 ? biased : 1) - top / 2 - width - 2;
    Number number{{quarters, power}, power < 0 ? -power : 0, true};
    if (format == '0') {
        number.digits.round(number.digits.count - (is_double ? 15 : 7), true);
    } else if ((format == 'G' || format == 'g') && precision == 0) {
        precision = is_double ? 17 : 9;
        if (quarters != 0) {
            number.shorten({quarters - (fraction == 0 && biased > 1 ? 1 : 2), power}, {quarters + 2, power},
                           fraction % 2 == 0);
        }
    }
    number.write(text, format, precision);
}

// What does not fit becomes "...".
__device__ inline __noinline__ void write_utf8(Text& text, const unsigned short* chars, int length) {
    int i = 0;
    for (; i < length && text.length < 512; ++i) {
        unsigned code = chars[i];
        if (code >> 10 == 0x36 && i + 1 < length && chars[i + 1] >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (chars[++i] & 0x3FF));
        } else if (code >> 11 == 0x1B) {
            code = 0xFFFD;
        }
        const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        if (code != 0) {
            text.add(trailing == 0 ? code : (0xF80 >> trailing & 0xF0) | code >> 6 * trailing);
        }
        for (int rest = trailing - 1; rest >= 0; --rest) {
            text.add(0x80 | (code >> 6 * rest & 0x3F));
        }
    }
    text.add(i < length ? "..." : "");
}

// Types, not functions, so that each is built in place: nvcc takes a thousand instructions to copy a returned Text.
struct integer_text : Text {
    template <typename T>
    __device__ integer_text(T value, char format, int precision) {
        write_integer(*this, value, format, precision);
    }
};

struct binary_text : Text {
    __device__ binary_text(unsigned long long value, int least_digits) { write_binary(*this, value, least_digits); }
};

struct real_text : Text {
    __device__ real_text(double value, char format, int precision) {
        write_real(*this, bit_cast<unsigned long long>(value), true, format, precision);
    }

    __device__ real_text(float value, char format, int precision) {
        write_real(*this, bit_cast<unsigned>(value), false, format, precision);
    }
};

struct utf8 : Text {
    __device__ utf8(const unsigned short* chars, int length) { write_utf8(*this, chars, length); }
    __device__ utf8(unsigned short character) { write_utf8(*this, &character, 1); }
};

} // namespace cudafy
