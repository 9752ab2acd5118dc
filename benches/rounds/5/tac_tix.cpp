#include <iostream>
#include <vector>
using namespace std;

vector<int> lines;
vector<signed char> memo;

int wins(int counters) {
    if (memo[counters] >= 0) return memo[counters];
    for (int line : lines) {
        if ((counters & line) == line && !wins(counters ^ line)) return memo[counters] = 1;
    }
    return memo[counters] = 0;
}

int main() {
    int rows, columns;
    cin >> rows >> columns;
    for (int r = 0; r < rows; ++r) {
        for (int c = 0; c < columns; ++c) {
            int across = 0, down = 1 << (r * columns + c);
            for (int x = c; x < columns; ++x) lines.push_back(across |= 1 << (r * columns + x));
            for (int y = r + 1; y < rows; ++y) lines.push_back(down |= 1 << (y * columns + c));
        }
    }
    int n = rows * columns, full = (1 << n) - 1;
    memo.assign(full + 1, -1);
    memo[0] = 1;
    for (int i = 0; i < n; ++i) {
        int counters = full ^ (1 << i), count = 0;
        for (int line : lines) count += (counters & line) == line && !wins(counters ^ line);
        cout << count << (i + 1 < n ? " " : "\n");
    }
}
