#include "../../workloads/mex.h"
int n; char board[40][40]; short memo[2][66][66][66][66];
int sg(int p, int u0, int u1, int v0, int v1) {
    short& m = memo[p][u0][u1][v0][v1];
    if (m) return m - 1;
    bitset<1024> seen;
    for (int i = 0; i < n; ++i) for (int j = 0; j < n; ++j) if ((i + j) % 2 == p) {
        int u = i + j, v = i - j + n;
        if (!(u0 <= u && u < u1 && v0 <= v && v < v1)) continue;
        char c = board[i][j];
        if (c == 'L') seen[sg(p, u0, u, v0, v1) ^ sg(p, u + 1, u1, v0, v1)] = 1;
        if (c == 'R') seen[sg(p, u0, u1, v0, v) ^ sg(p, u0, u1, v + 1, v1)] = 1;
        if (c == 'X') seen[sg(p, u0, u, v0, v) ^ sg(p, u + 1, u1, v0, v) ^ sg(p, u0, u, v + 1, v1) ^ sg(p, u + 1, u1, v + 1, v1)] = 1;
    }
    return (m = (~seen)._Find_first() + 1) - 1;
}
int main() {
    cin >> n; long long seed = 1;
    for (int i = 0; i < n; ++i) for (int j = 0; j < n; ++j) board[i][j] = "LRX"[(seed = seed * 48271 % 2147483647) % 3];
    cout << sg(0, 0, 2 * n, 0, 2 * n) << " " << sg(1, 0, 2 * n, 0, 2 * n) << "\n";
}
