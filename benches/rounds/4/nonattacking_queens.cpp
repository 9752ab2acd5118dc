#include <bitset>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <unordered_map>
#include <vector>
using namespace std;

using Board = bitset<128>;

vector<Board> attacked;
unordered_map<Board, int> memo;

int sg(const Board& safe) {
    auto known = memo.find(safe);
    if (known != memo.end()) return known->second;
    uint64_t seen = 0;
    size_t i = safe._Find_first();
    for (; i < safe.size(); i = safe._Find_next(i)) {
        seen |= 1ULL << sg(safe & ~attacked[i]);
    }
    return memo[safe] = __builtin_ctzll(~seen);
}

int main() {
    int rows, columns;
    cin >> rows >> columns;
    int squares = rows * columns;
    attacked.resize(squares);
    Board whole;
    for (int i = 0; i < squares; ++i) {
        whole.set(i);
        for (int j = 0; j < squares; ++j) {
            int dr = abs(i / columns - j / columns);
            int dc = abs(i % columns - j % columns);
            if (dr == 0 || dc == 0 || dr == dc) attacked[i].set(j);
        }
    }
    for (int i = 0; i < squares; ++i) {
        cout << sg(whole & ~attacked[i]) << ((i + 1) % columns ? " " : "\n");
    }
}
