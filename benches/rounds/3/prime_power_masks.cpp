#include <cstdint>
#include <iostream>
#include <unordered_map>
using namespace std;

unordered_map<uint64_t, int> memo;

int sg(uint64_t mask) {
    auto it = memo.find(mask);
    if (it != memo.end()) return it->second;
    uint64_t seen = 0;
    for (int k = 1; mask >> (k - 1); ++k) {
        uint64_t untouched = mask & ((1ULL << (k - 1)) - 1);
        seen |= 1ULL << sg(untouched | (mask >> k));
    }
    return memo[mask] = __builtin_ctzll(~seen);
}

int main() {
    int bits, lists;
    cin >> bits >> lists;
    long long seed = 1, checksum = 0;
    for (int i = 0; i < lists; ++i) {
        uint64_t mask = 0;
        for (int j = 0; j < bits / 3; ++j) {
            seed = seed * 48271 % 2147483647;
            mask |= 1ULL << (seed % bits);
        }
        checksum = (checksum * 131 + sg(mask)) % 1000000007;
    }
    cout << checksum << "\n";
}
