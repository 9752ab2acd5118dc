#include "../../workloads/mex.h"
map<vector<int>, int> memo;
int sg(vector<int> heaps) {
    if (auto it = memo.find(heaps); it != memo.end()) return it->second;
    Bits seen;
    auto takes = [&](auto&& self, size_t i, int total) -> void {
        if (i == heaps.size()) {
            if (!total) { auto left = heaps; sort(left.begin(), left.end()); seen.add(sg(left)); }
            return;
        }
        for (int u = 0; u <= min(total, heaps[i] - 1); ++u) heaps[i] -= u, self(self, i + 1, total - u), heaps[i] += u;
    };
    takes(takes, 0, heaps[0]);
    return memo[heaps] = seen.mex();
}
int main() {
    int heaps, size; cin >> heaps >> size; long long total = 0;
    for (int n = 1; n <= size; ++n) for (int k = 0; k <= size; ++k) { vector<int> start(heaps, n); start.back() += k; total += (n + k) * sg(start); }
    cout << total << "\n";
}
