#include <cstdint>
#include <iostream>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>
using namespace std;

vector<uint32_t> touching;  // The edges at each vertex, as a mask.
unordered_map<uint64_t, int> memo;

int sg(uint32_t vertices, uint32_t edges) {
    uint64_t key = uint64_t(vertices) << 32 | edges;
    auto it = memo.find(key);
    if (it != memo.end()) return it->second;
    uint64_t seen = 0;
    for (uint32_t rest = edges; rest; rest &= rest - 1) {
        int e = __builtin_ctz(rest);
        seen |= 1ULL << sg(vertices, edges ^ (1U << e));
    }
    for (uint32_t rest = vertices; rest; rest &= rest - 1) {
        int x = __builtin_ctz(rest);
        seen |= 1ULL << sg(vertices ^ (1U << x), edges & ~touching[x]);
    }
    return memo[key] = __builtin_ctzll(~seen);
}

int main() {
    int n, m;
    cin >> n >> m;
    set<pair<int, int>> chosen;
    long long seed = 1;
    while (int(chosen.size()) < m) {
        seed = seed * 48271 % 2147483647;
        int u = seed % n, v = seed / n % n;
        if (u < v) chosen.insert({u, v});
    }
    touching.assign(n, 0);
    uint32_t bit = 1;
    for (auto [u, v] : chosen) {
        touching[u] |= bit;
        touching[v] |= bit;
        bit <<= 1;
    }

    uint32_t vertices = (1U << n) - 1, edges = (1U << m) - 1;
    cout << sg(vertices, edges) << "\n";
    for (int e = 0; e < m; ++e)
        cout << sg(vertices, edges ^ (1U << e)) << " ";
    for (int x = 0; x < n; ++x) {
        cout << sg(vertices ^ (1U << x), edges & ~touching[x]);
        cout << (x + 1 < n ? " " : "\n");
    }
}
