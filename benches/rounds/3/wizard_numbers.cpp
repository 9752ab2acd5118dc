#include <algorithm>
#include <cstdint>
#include <iostream>
#include <unordered_map>
#include <utility>
using namespace std;

using Pair = pair<uint64_t, uint64_t>;

struct Hash {
    size_t operator()(const Pair& p) const noexcept {
        return p.first * 0x9e3779b97f4a7c15ULL + p.second;
    }
};

unordered_map<Pair, int, Hash> memo;

int sg(uint64_t a, uint64_t b) {
    if (a == 0) return 0;
    auto it = memo.find({a, b});
    if (it != memo.end()) return it->second;
    uint64_t seen = 1ULL << sg(b % a, a);
    for (__uint128_t power = a; power <= b; power *= a) {
        uint64_t rest = b - uint64_t(power);
        seen |= 1ULL << sg(min(a, rest), max(a, rest));
    }
    return memo[{a, b}] = __builtin_ctzll(~seen);
}

int main() {
    int cases;
    cin >> cases;
    long long seed = 1, checksum = 0;
    for (int i = 1; i <= cases; ++i) {
        uint64_t a = 0, b = 2 + i % 50;
        while (b < 1000000000000000ULL) {
            seed = seed * 48271 % 2147483647;
            uint64_t larger = b * (2 + seed % 200) + a;
            a = b;
            b = larger;
        }
        checksum = (checksum * 131 + sg(a, b)) % 1000000007;
    }
    cout << checksum << "\n";
}
