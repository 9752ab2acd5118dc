#include <iostream>
using namespace std;

// Rows and columns count from 1. An empty matrix keeps the value 0.
const int MAX = 102;
int grid[MAX][MAX];
unsigned char sg[MAX][MAX][MAX][MAX];

bool even_row(int r, int left, int right) {
    int sum = 0;
    for (int c = left; c <= right; ++c) sum += grid[r][c];
    return sum % 2 == 0;
}

bool even_column(int c, int top, int bottom) {
    int sum = 0;
    for (int r = top; r <= bottom; ++r) sum += grid[r][c];
    return sum % 2 == 0;
}

int solve(int t, int b, int l, int r) {
    unsigned seen = 0;
    if (even_row(t, l, r)) seen |= 1u << sg[t + 1][b][l][r];
    if (even_row(b, l, r)) seen |= 1u << sg[t][b - 1][l][r];
    if (even_column(l, t, b)) seen |= 1u << sg[t][b][l + 1][r];
    if (even_column(r, t, b)) seen |= 1u << sg[t][b][l][r - 1];
    return sg[t][b][l][r] = __builtin_ctz(~seen);
}

int main() {
    int n;
    cin >> n;
    long long seed = 1;
    for (int r = 1; r <= n; ++r) {
        for (int c = 1; c <= n; ++c) {
            seed = seed * 48271 % 2147483647;
            grid[r][c] = seed % 10;
        }
    }
    long long tally[5] = {};
    for (int top = n; top >= 1; --top) {
        for (int bottom = top; bottom <= n; ++bottom) {
            for (int left = n; left >= 1; --left) {
                for (int right = left; right <= n; ++right) {
                    ++tally[solve(top, bottom, left, right)];
                }
            }
        }
    }
    for (int v = 0; v < 5; ++v) cout << tally[v] << (v < 4 ? " " : "\n");
}
