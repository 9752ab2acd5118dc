#include <cstdint>
#include <iostream>
#include <unordered_map>
#include <utility>
#include <vector>
using namespace std;

vector<pair<int, int>> edges;
unordered_map<uint64_t, int> memo;

int noise(int i) {
    long long seed = 1;
    for (int k = 0; k <= i; ++k) seed = seed * 48271 % 2147483647;
    return seed;
}

uint64_t standing(uint64_t mask) {
    uint64_t reached = 1, kept = 0;
    bool growing = true;
    while (growing) {
        growing = false;
        for (uint64_t rest = mask & ~kept; rest; rest &= rest - 1) {
            int e = __builtin_ctzll(rest);
            auto [u, v] = edges[e];
            uint64_t ends = 1ULL << u | 1ULL << v;
            if (reached & ends) {
                reached |= ends;
                kept |= 1ULL << e;
                growing = true;
            }
        }
    }
    return kept;
}

int sg(uint64_t mask) {
    auto known = memo.find(mask);
    if (known != memo.end()) return known->second;
    uint64_t seen = 0;
    for (uint64_t rest = mask; rest; rest &= rest - 1) {
        int e = __builtin_ctzll(rest);
        seen |= 1ULL << sg(standing(mask ^ 1ULL << e));
    }
    return memo[mask] = __builtin_ctzll(~seen);
}

int main() {
    int n, m;
    cin >> n >> m;
    for (int v = 1; v < n; ++v) edges.push_back({noise(v) % v, v});
    for (int e = n - 1; e < m; ++e) {
        edges.push_back({noise(2 * e) % n, noise(2 * e + 1) % n});
    }
    uint64_t whole = (1ULL << m) - 1;
    cout << sg(whole) << "\n";
    for (int e = 0; e < m; ++e) {
        cout << sg(standing(whole ^ 1ULL << e)) << (e + 1 < m ? " " : "\n");
    }
}
