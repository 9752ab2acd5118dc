#include <cstdint>
#include <iostream>
#include <string>
#include <unordered_map>
using namespace std;

// A row is a string with one byte for each pot.
unordered_map<string, int> memo;

int sg(const string& pots) {
    auto known = memo.find(pots);
    if (known != memo.end()) return known->second;
    int n = pots.size();
    uint64_t seen = 0;
    for (int i = 0; i < n; ++i) {
        if (pots[i] == 0) continue;
        for (int way : {-1, 1}) {
            int last = i + way * pots[i];
            if (last < 0 || last >= n || pots[last] == 0) continue;
            string next = pots;
            next[i] = 0;
            for (int k = 1; k <= pots[i]; ++k) ++next[i + way * k];
            seen |= 1ULL << sg(next);
        }
    }
    return memo[pots] = __builtin_ctzll(~seen);
}

int main() {
    int size;
    cin >> size;
    for (int n = 1; n <= size; ++n) {
        cout << sg(string(n, 1)) << (n < size ? " " : "\n");
    }
}
