#include "../../workloads/mex.h"
int main() {
    int size; cin >> size; vector<int> takes, parts(size + 1), sg(size + 1); Stamps seen(1 << 16); long long total = 0;
    for (int p = 2; p <= size; ++p) if (!parts[p]) for (int k = p; k <= size; k += p) for (int x = k; x % p == 0; x /= p) ++parts[k];
    for (int k = 2; k <= size; ++k) if (parts[k] <= 2 && k != 17) takes.push_back(k);
    for (int n = 0; n <= size; ++n) {
        seen.clear();
        for (int k : takes) { if (k > n) break; seen.add(sg[n - k]); }
        total += 1ll * n * (sg[n] = seen.mex());
    }
    cout << total << "\n";
}
