#include <cstdint>
#include <iostream>
#include <unordered_map>
using namespace std;

// A diagram is its outline from the shortest row up, lowest bit first: 0 passes a column, and 1 ends a row.
// A move deletes one bit.
unordered_map<uint64_t, int> memo;
long long lost = 0, sum = 0;

int sg(uint64_t outline) {
    outline >>= __builtin_ctzll(~outline);  // Empty rows vanish.
    if (outline == 0) return 0;
    auto known = memo.find(outline);
    if (known != memo.end()) return known->second;
    uint64_t seen = 0;
    for (uint64_t turns = outline ^ (outline >> 1); turns; turns &= turns - 1) {
        uint64_t below = (turns & -turns) - 1;
        seen |= 1ULL << sg((outline & below) | (outline >> 1 & ~below));
    }
    return memo[outline] = __builtin_ctzll(~seen);
}

void deal(int cells, int least, int rows, uint64_t outline) {
    int value = sg(outline | 1ULL << (cells + rows));
    lost += value == 0;
    sum += value;
    for (int row = least; 2 * row <= cells; ++row) deal(cells - row, row, rows + 1, outline | 1ULL << (row + rows));
}

int main() {
    int n;
    cin >> n;
    memo.reserve(1 << 21);
    deal(n, 1, 0, 0);
    cout << lost << " " << sum << "\n";
}
