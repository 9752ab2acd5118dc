// Delete an item of a permutation and renumber the rest.
// Whoever leaves it monotone wins.
#include <algorithm>
#include <iostream>
#include <set>
#include <string>
#include <unordered_map>

// A permutation, one item to a byte.
using Items = std::string;

static std::unordered_map<Items, bool> memo;

static bool is_monotone(const Items& items) {
    return std::is_sorted(items.begin(), items.end()) ||
           std::is_sorted(items.rbegin(), items.rend());
}

static Items without(const Items& items, std::size_t i) {
    char gone = items[i];
    Items rest = items;
    rest.erase(i, 1);
    for (char& x : rest) x -= x > gone;
    return rest;
}

static bool wins(const Items& items) {
    if (is_monotone(items)) return false;
    auto found = memo.find(items);
    if (found != memo.end()) return found->second;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (!wins(without(items, i))) return memo[items] = true;
    }
    return memo[items] = false;
}

static std::size_t count_winning_moves(const Items& items) {
    if (is_monotone(items)) return 0;
    std::set<Items> winning;
    for (std::size_t i = 0; i < items.size(); ++i) {
        Items rest = without(items, i);
        if (!wins(rest)) winning.insert(rest);
    }
    return winning.size();
}

int main() {
    int cases, length;
    std::cin >> cases >> length;
    long long seed = 1;
    for (int t = 1; t <= cases; ++t) {
        Items items;
        for (int x = 1; x <= length; ++x) {
            seed = seed * 48271 % 2147483647;
            items.insert(items.begin() + seed % x, static_cast<char>(x));
        }
        std::cout << count_winning_moves(items) << (t < cases ? " " : "\n");
    }
}
