#include <cstdint>
#include <iostream>
#include <random>
#include <unordered_map>
using namespace std;

uint64_t links[64];
unordered_map<uint64_t, int> memo;

int sg(uint64_t vertices);

int connected(uint64_t part) {
    if ((part & (part - 1)) == 0) return 0;
    auto known = memo.find(part);
    if (known != memo.end()) return known->second;
    uint64_t seen = 0;
    for (uint64_t rest = part; rest; rest &= rest - 1) seen |= 1ULL << sg(part ^ (rest & -rest));
    return memo[part] = __builtin_ctzll(~seen);
}

int sg(uint64_t vertices) {
    int value = 0;
    while (vertices) {
        uint64_t part = 0;
        for (uint64_t open = vertices & -vertices; open; open &= ~part) {
            int v = __builtin_ctzll(open);
            part |= 1ULL << v;
            open |= links[v] & vertices;
        }
        value ^= connected(part);
        vertices ^= part;
    }
    return value;
}

void link_up(int u, int v) {
    links[u] |= 1ULL << v;
    links[v] |= 1ULL << u;
}

int main() {
    int n, chords;
    cin >> n >> chords;
    for (int v = 1; v < n; ++v) link_up(v - 1, v);
    minstd_rand random;
    for (int i = 0; i < chords; ++i) {
        int u = random() % n;
        link_up(u, random() % n);
    }
    memo.reserve(1 << 20);
    uint64_t full = (1ULL << n) - 1;
    for (int v = 0; v < n; ++v) cout << sg(full ^ (1ULL << v)) << (v + 1 < n ? " " : "\n");
}
