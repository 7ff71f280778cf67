// Makes C names of .NET's, which may be keywords, CUDA's own names or any Unicode.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

namespace cudafy::passes {

enum class NameScope : bool { Local, Global };

// The name itself where C allows it there.
std::string legal_identifier(std::string_view name, NameScope scope);

// Hands out names that differ from each other.
class NameSet {
public:
    // `legal`, or else that with a number. `is_off_limits` may rule out more.
    std::string take(const std::string& legal, const std::function<bool(const std::string&)>& is_off_limits = {});
    void reserve(const std::string& name) { taken_.insert(name); }
    void release(const std::string& name) { taken_.erase(name); }
    bool contains(const std::string& name) const { return taken_.contains(name); }

private:
    std::unordered_set<std::string> taken_;
    // The last number given to each stem, so that thousands of one name stay cheap.
    std::unordered_map<std::string, int> numbers_;
};

} // namespace cudafy::passes
