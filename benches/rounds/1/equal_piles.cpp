#include "../../workloads/mex.h"
vector<int> ways{2, 3, 4, 5, 6, 7, 9, 10, 11, 13, 15, 17, 19, 21, 23}; unordered_map<long long, int> memo;
int sg(long long n) {
    if (auto it = memo.find(n); it != memo.end()) return it->second;
    Bits seen;
    for (int k : ways) if (n % k == 0) { int v = sg(n / k); seen.add(k % 2 ? v : 0); }
    return memo[n] = seen.mex();
}
int main() {
    int size; cin >> size; long long total = 0;
    for (int i = 1; i <= size; ++i) total += i * sg(i * 256ll * 243 * 125 * 49 * 11 * 13 * 17 * 19 * 23);
    cout << total << "\n";
}
