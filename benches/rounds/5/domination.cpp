#include <cstdint>
#include <iostream>
#include <random>
#include <unordered_map>
#include <vector>
using namespace std;

vector<uint64_t> around;
unordered_map<uint64_t, int> memo;

int sg(uint64_t mask) {
    auto known = memo.find(mask);
    if (known != memo.end()) return known->second;
    uint64_t seen = 0;
    for (uint64_t near : around) {
        if (near & ~mask) seen |= 1ULL << sg(mask | near);
    }
    return memo[mask] = __builtin_ctzll(~seen);
}

void link_up(int u, int v) {
    around[u] |= 1ULL << v;
    around[v] |= 1ULL << u;
}

int main() {
    int n, chords;
    cin >> n >> chords;
    for (int v = 0; v < n; ++v) around.push_back(1ULL << v);
    for (int v = 0; v < n; ++v) link_up(v, (v + 1) % n);
    minstd_rand random;
    for (int i = 0; i < chords; ++i) {
        int u = random() % n;
        link_up(u, random() % n);
    }
    memo.reserve(1 << 20);
    for (int v = 0; v < n; ++v) cout << sg(around[v]) << (v + 1 < n ? " " : "\n");
}
