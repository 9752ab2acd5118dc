#include <algorithm>
#include <array>
#include <iostream>
#include <numeric>
#include <vector>
using namespace std;

using Board = array<int, 5>;
int top;
vector<signed char> memo;

bool wins(const Board& xs) {
    size_t code = 0;
    for (int x : xs) code = code * top + (x - 1);
    if (memo[code] >= 0) return memo[code];
    bool won = false;
    for (int i = 0; i < 5 && !won; ++i) {
        if (xs[i] == 1) continue;
        Board ys = xs;
        --ys[i];
        int g = 0;
        for (int y : ys) g = gcd(g, y);
        for (int& y : ys) y /= g;
        sort(ys.begin(), ys.end());
        won = !wins(ys);
    }
    memo[code] = won;
    return won;
}

int main() {
    cin >> top;
    memo.assign(size_t(top) * top * top * top * top, -1);
    long long lost = 0, total = 0;
    for (int a = 1; a <= top; ++a)
        for (int b = a; b <= top; ++b)
            for (int c = b; c <= top; ++c)
                for (int d = c; d <= top; ++d)
                    for (int e = d; e <= top; ++e) {
                        if (wins({a, b, c, d, e})) continue;
                        ++lost;
                        total += a + b + c + d + e;
                    }
    cout << lost << " " << total << "\n";
}
