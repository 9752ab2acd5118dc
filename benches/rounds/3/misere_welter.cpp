#include <cstdint>
#include <iostream>
#include <unordered_map>
using namespace std;

int squares;
long long lost, total;
unordered_map<uint64_t, bool> memo;

// Bit i of `coins` says that square i is taken.
bool wins(uint64_t coins) {
    auto it = memo.find(coins);
    if (it != memo.end()) return it->second;
    bool stuck = true;
    for (uint64_t rest = coins; rest; rest &= rest - 1) {
        int from = __builtin_ctzll(rest);
        for (int to = 0; to < from; ++to) {
            if (coins >> to & 1) continue;
            stuck = false;
            if (!wins(coins ^ (1ULL << from) ^ (1ULL << to)))
                return memo[coins] = true;
        }
    }
    return memo[coins] = stuck;
}

void place(int left, int first, uint64_t coins, int sum) {
    if (left == 0) {
        if (!wins(coins)) {
            ++lost;
            total += sum;
        }
        return;
    }
    for (int at = first; at + left <= squares; ++at)
        place(left - 1, at + 1, coins | 1ULL << at, sum + at);
}

int main() {
    int k;
    cin >> squares >> k;
    place(k, 0, 0, 0);
    cout << lost << " " << total << "\n";
}
