#include <cstdint>
#include <iostream>
#include <unordered_map>
using namespace std;

// Indexed by the pile. Bit k - 1 of the key says that k has been taken.
unordered_map<uint64_t, int> memo[65];

int sg(int n, uint64_t taken) {
    auto known = memo[n].find(taken);
    if (known != memo[n].end()) return known->second;
    uint64_t seen = 0;
    for (int k = 1; k <= n; ++k) {
        uint64_t bit = 1ULL << (k - 1);
        if (taken & bit) continue;
        seen |= 1ULL << sg(n - k, taken | bit);
    }
    return memo[n][taken] = __builtin_ctzll(~seen);
}

int main() {
    int size;
    cin >> size;
    for (int n = 1; n <= size; ++n) {
        cout << sg(n, 0) << (n < size ? " " : "\n");
    }
}
