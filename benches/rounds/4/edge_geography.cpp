#include <cstdint>
#include <iostream>
#include <unordered_map>
#include <utility>
#include <vector>
using namespace std;

vector<vector<pair<int, int>>> links;
unordered_map<uint64_t, int> memo;

int sg(int at, uint64_t used) {
    uint64_t key = used << 6 | at;
    auto known = memo.find(key);
    if (known != memo.end()) return known->second;
    uint64_t seen = 0;
    for (auto [next, e] : links[at]) {
        if (used >> e & 1) continue;
        seen |= 1ULL << sg(next, used | 1ULL << e);
    }
    return memo[key] = __builtin_ctzll(~seen);
}

int main() {
    int n, m;
    cin >> n >> m;
    links.resize(n);
    long long seed = 1;
    for (int e = 0; e < m; ++e) {
        seed = seed * 48271 % 2147483647;
        int u = e % n;
        int v = (u + 1 + seed % (n - 1)) % n;
        links[u].push_back({v, e});
        links[v].push_back({u, e});
    }
    for (int v = 0; v < n; ++v) {
        cout << sg(v, 0) << (v + 1 < n ? " " : "\n");
    }
}
