// Distributions ship {fmt} as a shared library only. Compiling it here, once, keeps it off users' machines
// and lets every other file include just <fmt/core.h>.
#include <fmt/format-inl.h>

// The definitions that {fmt}'s headers declare extern.
template fmt::detail::thousands_sep_result<char> fmt::detail::thousands_sep_impl<char>(locale_ref);
template char fmt::detail::decimal_point_impl<char>(locale_ref);
template fmt::detail::dragonbox::decimal_fp<float> fmt::detail::dragonbox::to_decimal(float) noexcept;
template fmt::detail::dragonbox::decimal_fp<double> fmt::detail::dragonbox::to_decimal(double) noexcept;
template void fmt::detail::vformat_to<char>(buffer<char>&, string_view, format_args, locale_ref);
