#include "mex.h"
unordered_map<string, int> memo;
int sg(string heaps) {
    sort(heaps.begin(), heaps.end());
    if (auto it = memo.find(heaps); it != memo.end()) return it->second;
    Bits seen;
    for (int i = 0; i < 5; ++i) {
        for (int k = 1; k <= min<int>(heaps[i], 3); ++k) {
            string after = heaps; after[i] -= k;
            seen.add(sg(after));
        }
        for (int j = i + 1; j < 5 && heaps[i] > 0; ++j) {
            string after = heaps; --after[i]; --after[j];
            seen.add(sg(after));
        }
    }
    return memo[heaps] = seen.mex();
}
int main() {
    int size; cin >> size;
    for (int n = size - 3; n <= size; ++n) cout << (n > size - 3 ? ", " : "[") << sg(string(5, n));
    cout << "]\n";
}
