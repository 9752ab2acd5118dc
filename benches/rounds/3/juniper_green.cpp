#include <cstdint>
#include <iostream>
#include <unordered_map>
using namespace std;

unordered_map<uint64_t, bool> memo[64];

// Bit k of `unused` stands for the number k.
bool wins(int last, uint64_t unused) {
    auto it = memo[last].find(unused);
    if (it != memo[last].end()) return it->second;
    bool won = false;
    for (uint64_t rest = unused; rest && !won; rest &= rest - 1) {
        int k = __builtin_ctzll(rest);
        if (k % last == 0 || last % k == 0)
            won = !wins(k, unused ^ (1ULL << k));
    }
    return memo[last][unused] = won;
}

int main() {
    int size;
    cin >> size;
    for (int n = 2; n <= size; ++n) {
        uint64_t all = ((1ULL << n) - 1) << 1;
        const char* separator = "";
        cout << n << " [";
        for (int k = 2; k <= n; k += 2) {
            if (wins(k, all ^ (1ULL << k))) continue;
            cout << separator << k;
            separator = ", ";
        }
        cout << "]\n";
    }
}
