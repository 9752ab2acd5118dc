#include "../../workloads/mex.h"
int n; unordered_map<long long, int> memo;
int sg(int tops, int deck) {
    long long key = 1ll * tops << n | deck;
    if (auto it = memo.find(key); it != memo.end()) return it->second;
    Bits seen;
    for (int t = 0; t < n; ++t) if (tops >> t & 1)
        for (int c = t + 1; c < n; ++c) if (deck >> c & 1) seen.add(sg(tops ^ 1 << t | 1 << c, deck ^ 1 << c));
    return memo[key] = seen.mex();
}
int main() {
    cin >> n; vector<int> tally(n);
    for (int up = 0; up < 1 << n; ++up) ++tally[sg(up, (1 << n) - 1 - up)];
    for (int v = 0; v < n; ++v) cout << tally[v] << " \n"[v == n - 1];
}
