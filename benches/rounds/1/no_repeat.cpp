#include "../../workloads/mex.h"
int main() {
    int size; cin >> size;
    vector<array<char, 26>> lost(size + 1); long long total = 0;
    for (int n = 0; n <= size; ++n)
        for (int last = 0; last <= 25; ++last) {
            bool wins = false, stuck = true;
            for (int k = 1; k <= min(n, 25) && !wins; ++k) if (k != last) stuck = false, wins = lost[n - k][k];
            total += lost[n][last] = !wins && !stuck;
        }
    cout << total << "\n";
}
