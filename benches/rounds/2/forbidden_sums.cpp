// Name a number from 2 to n that is no sum of numbers named before.
#include <cstdint>
#include <iostream>
#include <unordered_map>

using Set = std::uint64_t;

static std::unordered_map<Set, int> memo;

static bool is_sum(int y, int x, Set open) {
    for (int rest = y - x; rest >= 0; rest -= x) {
        if (rest != 1 && !(open >> rest & 1)) return true;
    }
    return false;
}

static Set after(Set open, int x) {
    Set kept = 0;
    for (Set left = open; left; left &= left - 1) {
        int y = __builtin_ctzll(left);
        if (!is_sum(y, x, open)) kept |= 1ULL << y;
    }
    return kept;
}

static int sg(Set open) {
    auto found = memo.find(open);
    if (found != memo.end()) return found->second;
    Set seen = 0;
    for (Set left = open; left; left &= left - 1) {
        seen |= 1ULL << sg(after(open, __builtin_ctzll(left)));
    }
    return memo[open] = __builtin_ctzll(~seen);
}

int main() {
    int n;
    std::cin >> n;
    Set start = 0;
    for (int x = 2; x <= n; ++x) start |= 1ULL << x;
    std::cout << sg(start) << "\n";
    for (int x = 2; x <= n; ++x) {
        std::cout << sg(after(start, x)) << (x < n ? " " : "\n");
    }
}
