#include <bitset>
#include <cstdint>
#include <iostream>
#include <unordered_map>
using namespace std;

// Bit n - 1 of a mask says that there is a heap of n.
unordered_map<uint64_t, int> memo;

int sg(uint64_t mask) {
    auto known = memo.find(mask);
    if (known != memo.end()) return known->second;
    bitset<512> seen;
    for (uint64_t rest = mask; rest; rest &= rest - 1) {
        uint64_t heap = rest & -rest, others = mask ^ heap;
        seen[sg(others)] = true;
        for (uint64_t open = ~mask & (heap - 1); open; open &= open - 1) seen[sg(others | (open & -open))] = true;
    }
    int value = 0;
    while (seen[value]) ++value;
    return memo[mask] = value;
}

int main() {
    int size, k;
    cin >> size >> k;
    memo.reserve(1 << 20);
    long long lost = 0, sum = 0;
    for (uint64_t mask = (1ULL << k) - 1; mask < 1ULL << size;) {
        int value = sg(mask);
        lost += value == 0;
        sum += value;
        uint64_t low = mask & -mask, carried = mask + low;
        mask = carried | ((mask ^ carried) / low >> 2);
    }
    cout << lost << " " << sum << "\n";
}
