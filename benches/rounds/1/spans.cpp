#include "../../workloads/mex.h"
vector<pair<int, int>> spans; vector<vector<int16_t>> memo;
int sg(int low, int high) {
    if (memo[low][high] >= 0) return memo[low][high];
    bitset<2048> seen;
    for (auto [a, b] : spans) if (low <= a && b <= high) seen[sg(low, a) ^ sg(b, high)] = 1;
    return memo[low][high] = (~seen)._Find_first();
}
int main() {
    int size; cin >> size;
    for (int i = 0; i < size; ++i) spans.push_back({i * 37 % size, i * 37 % size + 1 + i * i % 23});
    memo.assign(size + 1, vector<int16_t>(size + 1, -1));
    for (int i = 0; i < 10; ++i) cout << (i ? ", " : "[") << sg(0, size - i);
    cout << "]\n";
}
