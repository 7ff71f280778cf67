#include "metadata/public_key_token.h"

#include <boost/beast/core/detail/sha1.hpp>
#include <fmt/core.h>

#include <array>

namespace cudafy::metadata {

std::string public_key_token(std::span<const std::uint8_t> key) {
    if (key.empty()) {
        return "null";
    }
    namespace sha1 = boost::beast::detail;
    sha1::sha1_context context{};
    std::array<std::uint8_t, sha1::sha1_context::digest_size> hash{};
    sha1::init(context);
    sha1::update(context, key.data(), key.size());
    sha1::finish(context, hash.data());
    std::string token;
    for (std::size_t i = 1; i <= 8; ++i) {
        token += fmt::format("{:02x}", hash[hash.size() - i]);
    }
    return token;
}

} // namespace cudafy::metadata
