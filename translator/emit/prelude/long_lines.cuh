// CUDA's printf takes 32 values, so a longer line is put together first. Its conversions are only those that .NET's
// formats become: a width, a least number of digits, and one of s, d, u, x and X.
#pragma once

namespace cudafy {

// Its buffer starts as zeros.
struct LongLine {
    char* next;
    char* last;
    const char* format;

    __device__ void put(char byte, int times = 1) {
        for (; times > 0 && next != last; --times) {
            *next++ = byte;
        }
    }

    __device__ int read_number() {
        int number = 0;
        for (; *format >= '0' && *format <= '9'; ++format) {
            number = number * 10 + (*format - '0');
        }
        return number;
    }

    // Copies the text up to the next conversion, and gives that one's width, negative for the left.
    __device__ __noinline__ int advance() {
        for (; *format != 0 && (*format != '%' || *++format == '%'); ++format) {
            put(*format);
        }
        return *format == '-' ? (++format, -read_number()) : read_number();
    }

    __device__ __noinline__ void add(int width, const char* text) {
        int length = 0;
        while (text[length] != 0) {
            ++length;
        }
        put(' ', width - length);
        while (*text != 0) {
            put(*text++);
        }
        put(' ', -width - length);
        ++format;
    }

    __device__ __noinline__ void add(int width, long long value) {
        int digits = *format == '.' ? (++format, read_number()) : 1;
        const bool is_long = *format == 'l';
        format += is_long ? 2 : 0;
        const bool is_negative = *format == 'd' && value < 0;
        const unsigned base = *format == 'x' || *format == 'X' ? 16 : 10;
        unsigned long long rest = is_negative ? 0ull - value : is_long ? value : (unsigned)value;
        char text[104] = {};
        char* start = text + 103;
        for (; rest != 0 || digits > 0; rest /= base, --digits) {
            *--start = char(rest % base < 10 ? '0' + rest % base : *format - ('x' - 'a') + rest % base - 10);
        }
        if (is_negative) {
            *--start = '-';
        }
        add(width, start);
    }
};

template <typename... Values>
__device__ int print_to(signed char* buffer, int bytes, const char* format, Values... values) {
    LongLine line = {(char*)buffer, (char*)buffer + bytes - 1, format};
    const int in_order[] = {(line.add(line.advance(), values), 0)...};
    return line.advance() + in_order[0];
}

} // namespace cudafy
