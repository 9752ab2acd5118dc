#include "mex.h"
int main() {
    int size; cin >> size;
    vector<char> composite(size + 1); vector<int> primes;
    vector<uint8_t> sg(size + 1); Stamps seen(256); long long total = 0;
    for (int n = 2; n <= size; ++n) {
        if (!composite[n]) {
            primes.push_back(n);
            for (int multiple = 2 * n; multiple <= size; multiple += n) composite[multiple] = 1;
        }
        seen.clear();
        for (int p : primes) seen.add(sg[n - p]);
        total += 1ll * n * (sg[n] = seen.mex());
    }
    cout << total << "\n";
}
