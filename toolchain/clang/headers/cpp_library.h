// Outlines of the C++ containers and streams, for the host members of classes that kernels use too, and for the
// launches from which a kernel template's arguments are deduced. Nothing here is defined.
#pragma once

#include <cpp_templates.h>

namespace std {

template <typename T>
class vector {
public:
    using value_type = T;

    vector();
    explicit vector(size_t, const T& = T());
    size_t size() const;
    void resize(size_t), push_back(const T&);
    T& operator[](size_t), *data(), *begin(), *end();
    const T& operator[](size_t) const, *data() const, *begin() const, *end() const;

private:
    T *first_, *last_, *limit_;
};

class string {
public:
    string(const char* = "");
    size_t size() const;
    const char* c_str() const;

private:
    char storage_[32];
};

class ostream {
public:
    template <typename T>
    ostream& operator<<(const T&);
};

class istream {
public:
    template <typename T>
    istream& operator>>(T&);
};

extern ostream cout, cerr;
extern istream cin;
ostream& endl(ostream&);

} // namespace std
