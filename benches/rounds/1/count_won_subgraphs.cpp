#include "../../workloads/mex.h"
vector<pair<int, int>> edges; int memo[16], kept;
int sg(int v) {
    if (memo[v] >= 0) return memo[v];
    Bits seen;
    for (size_t i = 0; i < edges.size(); ++i) if (kept >> i & 1 && edges[i].first == v) seen.add(sg(edges[i].second));
    return memo[v] = seen.mex();
}
int main() {
    int size, most, total = 0; cin >> size >> most;
    for (int u = 0; u < size; ++u) for (int v = u + 1; v < size; ++v) if ((int)edges.size() < most) edges.push_back({u, v});
    for (kept = 0; kept < 1 << edges.size(); ++kept) memset(memo, -1, sizeof memo), total += sg(0) != sg(1);
    cout << total << "\n";
}
