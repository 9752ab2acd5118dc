#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

const int leaps[4][2] = {{-2, 1}, {-2, -1}, {-1, -2}, {1, -2}};
int n;
vector<short> memo;

bool inside(int r, int c) {
    return 0 <= r && r < n && 0 <= c && c < n;
}

// A position is lost when its number of steps is even.
int steps(int ar, int ac, int br, int bc) {
    short& known = memo[((ar * n + ac) * n + br) * n + bc];
    if (known >= 0) return known;
    int longest = -1, shortest = -1;
    auto consider = [&](int r1, int c1, int r2, int c2) {
        if (r1 == r2 && c1 == c2) return;
        int s = steps(r1, c1, r2, c2);
        if (s % 2 == 0) longest = max(longest, s);
        if (shortest < 0 || s < shortest) shortest = s;
    };
    for (const auto& [dr, dc] : leaps) {
        if (inside(ar + dr, ac + dc)) consider(ar + dr, ac + dc, br, bc);
        if (inside(br + dr, bc + dc)) consider(ar, ac, br + dr, bc + dc);
    }
    known = 1 + (longest >= 0 ? longest : shortest);
    return known;
}

int main() {
    cin >> n;
    memo.assign(n * n * n * n, -1);
    long long total = 0;
    int longest = 0;
    for (int a = 0; a < n * n; ++a) {
        for (int b = 0; b < n * n; ++b) {
            if (a == b) continue;
            int length = steps(a / n, a % n, b / n, b % n);
            total += length;
            longest = max(longest, length);
        }
    }
    cout << total << " " << longest << "\n";
}
