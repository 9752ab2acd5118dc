#include <algorithm>
#include <array>
#include <cstdint>
#include <iostream>
#include <unordered_map>
using namespace std;

// At most 8 piles, of fewer than 256 stones each.
using Piles = array<int, 8>;

int n, k;
unordered_map<uint64_t, int> memo;

int remoteness(const Piles& piles) {
    uint64_t key = 0;
    unsigned empty = 0;
    for (int i = 0; i < n; ++i) {
        key = key << 8 | piles[i];
        if (piles[i] == 0) empty |= 1u << i;
    }
    auto known = memo.find(key);
    if (known != memo.end()) return known->second;
    int quickest = -1, slowest = -1;
    for (unsigned chosen = 0; chosen < 1u << n; ++chosen) {
        if (__builtin_popcount(chosen) != k || (chosen & empty)) continue;
        Piles next = piles;
        for (int i = 0; i < n; ++i) next[i] -= chosen >> i & 1;
        sort(next.begin(), next.begin() + n);
        int r = remoteness(next);
        if (r % 2 == 0 && (quickest < 0 || r < quickest)) quickest = r;
        slowest = max(slowest, r);
    }
    return memo[key] = 1 + (quickest >= 0 ? quickest : slowest);
}

int main() {
    int top;
    cin >> n >> k >> top;
    for (int low = 0; low <= top; ++low) {
        Piles piles{};
        for (int i = 0; i < n; ++i) piles[i] = low + 2 * i;
        cout << remoteness(piles) << (low < top ? " " : "\n");
    }
}
