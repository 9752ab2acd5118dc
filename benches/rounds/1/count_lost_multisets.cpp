#include "../../workloads/mex.h"
const long long modulus_ = 1'000'000'007;
long long power(long long b, long long e) { long long r = 1; for (; e; e /= 2, b = b * b % modulus_) if (e & 1) r = r * b % modulus_; return r; }
int main() {
    int largest, heaps, tally[16] = {}; cin >> largest >> heaps; vector<int> sg(largest + 1); Stamps seen(64);
    for (int n = 1; n <= largest; ++n) {
        seen.clear();
        for (int k : {1, 2, 4, 9}) if (k <= n) seen.add(sg[n - k]);
        for (int a = 1; a <= n / 2; ++a) seen.add(sg[a] ^ sg[n - a]);
        ++tally[sg[n] = seen.mex()];
    }
    vector<array<long long, 16>> ways(heaps + 1); ways[0][0] = 1;
    for (int v = 0; v < 16; ++v) if (tally[v]) {
        vector<long long> choose{1};
        for (int k = 1; k <= heaps; ++k) choose.push_back(choose[k - 1] * (tally[v] + k - 1) % modulus_ * power(k, modulus_ - 2) % modulus_);
        vector<array<long long, 16>> next(heaps + 1);
        for (int used = 0; used <= heaps; ++used) for (int x = 0; x < 16; ++x) for (int k = 0; k <= heaps - used; ++k) {
            int y = k % 2 ? x ^ v : x;
            next[used + k][y] = (next[used + k][y] + ways[used][x] * choose[k]) % modulus_;
        }
        ways = next;
    }
    cout << ways[heaps][0] << "\n";
}
