#include <bitset>
#include <iostream>
#include <random>
#include <vector>
using namespace std;

int n;
vector<vector<int>> in_row, in_column;  // Prefix counts of radioactive cells.
vector<short> memo;

// The bottom row and the right column are excluded.
int sg(int top, int bottom, int left, int right) {
    if (top == bottom || left == right) return 0;
    short& known = memo[((size_t(top) * n + bottom - 1) * n + left) * n + right - 1];
    if (known >= 0) return known;
    bitset<512> seen;
    for (int r = top; r < bottom; ++r) {
        if (in_row[r][left] == in_row[r][right]) seen[sg(top, r, left, right) ^ sg(r + 1, bottom, left, right)] = true;
    }
    for (int c = left; c < right; ++c) {
        if (in_column[c][top] == in_column[c][bottom]) seen[sg(top, bottom, left, c) ^ sg(top, bottom, c + 1, right)] = true;
    }
    int value = 0;
    while (seen[value]) ++value;
    return known = value;
}

int main() {
    int rarity;
    cin >> n >> rarity;
    minstd_rand random;
    in_row.assign(n, vector<int>(n + 1));
    in_column = in_row;
    for (int r = 0; r < n; ++r) {
        for (int c = 0; c < n; ++c) {
            int hot = random() % rarity == 0;
            in_row[r][c + 1] = in_row[r][c] + hot;
            in_column[c][r + 1] = in_column[c][r] + hot;
        }
    }
    memo.assign(size_t(n) * n * n * n, -1);
    int whole = sg(0, n, 0, n), sum = 0;
    for (int r = 1; r <= n; ++r)
        for (int c = 1; c <= n; ++c) sum += sg(0, r, 0, c);
    cout << whole << " " << sum << "\n";
}
