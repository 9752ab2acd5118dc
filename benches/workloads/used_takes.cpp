#include "mex.h"
using Mask = unsigned __int128;
struct Hash {
    size_t operator()(Mask m) const { return uint64_t(m) * 0x9e3779b97f4a7c15ull ^ uint64_t(m >> 64); }
};
unordered_map<Mask, int, Hash> memo;
int sg(int n, Mask used) {
    if (auto it = memo.find(used); it != memo.end()) return it->second;
    Bits seen;
    for (int k = 1; k <= n; ++k) if (!(used >> k & 1)) seen.add(sg(n - k, used | Mask(1) << k));
    return memo[used] = seen.mex();
}
int main() {
    int size; cin >> size;
    cout << sg(size, 0) << "\n";
}
