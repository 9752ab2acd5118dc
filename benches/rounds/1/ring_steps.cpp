#include "../../workloads/mex.h"
int main() {
    int n; cin >> n; long long seed = 1; vector<int> steps[2];
    for (int i = 1; i < 2 * n; ++i) {
        seed = seed * 48271 % 2147483647;
        if (i % n && seed % 1000 < (i < n ? 900 : 3)) steps[i / n].push_back(i % n);
    }
    vector<char> result[2]; vector<int> left[2]; queue<pair<int, int>> todo;
    for (int who : {0, 1}) result[who].assign(n, 'D'), left[who].assign(n, steps[who].size()), result[who][0] = 'P', todo.push({0, who});
    for (; !todo.empty(); todo.pop()) {
        auto [at, who] = todo.front(); int other = 1 - who;
        for (int k : steps[other]) {
            int from = (at - k + n) % n;
            if (result[other][from] != 'D') continue;
            if (result[who][at] == 'P') result[other][from] = 'N', todo.push({from, other});
            else if (!--left[other][from]) result[other][from] = 'P', todo.push({from, other});
        }
    }
    for (char r : {'N', 'P', 'D'}) {
        long long total = 0;
        for (int at = 1; at < n; ++at) for (int who : {0, 1}) if (result[who][at] == r) total += at;
        cout << total << "\n";
    }
}
