#include <cstdint>
#include <iostream>
#include <vector>
using namespace std;

// The heaps are the digits of one number in a mixed base.
struct Edge {
    int to, unit, base;
};
vector<vector<Edge>> edges;
vector<signed char> memo;

int sg(int at, int heaps) {
    signed char& known = memo[heaps * edges.size() + at];
    if (known >= 0) return known;
    uint64_t seen = 0;
    for (const Edge& e : edges[at]) {
        for (int take = heaps / e.unit % e.base; take > 0; --take) seen |= 1ULL << sg(e.to, heaps - take * e.unit);
    }
    return known = __builtin_ctzll(~seen);
}

int main() {
    int spokes, most;
    cin >> spokes >> most;
    edges.resize(spokes + 1);
    int unit = 1;
    for (int i = 0; i < 2 * spokes; ++i) {
        int v = i % spokes + 1, u = i < spokes ? 0 : v % spokes + 1, base = most - i % 2 + 1;
        edges[u].push_back({v, unit, base});
        edges[v].push_back({u, unit, base});
        unit *= base;
    }
    memo.assign(unit * edges.size(), -1);
    for (int v = 0; v <= spokes; ++v) cout << sg(v, unit - 1) << (v < spokes ? " " : "\n");
}
