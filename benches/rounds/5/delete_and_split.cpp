#include <algorithm>
#include <array>
#include <iostream>
#include <vector>
using namespace std;

// Sorted piles are ranked in the combinatorial number system.
vector<signed char> memo;

int rank_of(const array<int, 4>& p) {
    long long a = p[0] - 1, b = p[1], c = p[2] + 1, d = p[3] + 2;
    return a + b * (b - 1) / 2 + c * (c - 1) * (c - 2) / 6 + d * (d - 1) * (d - 2) * (d - 3) / 24;
}

int wins(const array<int, 4>& p) {
    signed char& known = memo[rank_of(p)];
    if (known >= 0) return known;
    for (int i = 0; i < 4; ++i) {
        for (int j = i + 1; j < 4; ++j) {
            for (int k = 0; k < 4; ++k) {
                if (k == i || k == j) continue;
                // Piles i and j stay, and pile k is split: two sorted pairs are merged.
                for (int a = 1; a <= p[k] / 2; ++a) {
                    int b = p[k] - a, x = max(p[i], a), y = min(p[j], b);
                    if (!wins({min(p[i], a), min(x, y), max(x, y), max(p[j], b)})) return known = 1;
                }
            }
        }
    }
    return known = 0;
}

int main() {
    int size;
    cin >> size;
    memo.assign(rank_of({size, size, size, size}) + 1, -1);
    long long lost = 0, stones = 0;
    for (int d = 1; d <= size; ++d)
        for (int c = 1; c <= d; ++c)
            for (int b = 1; b <= c; ++b)
                for (int a = 1; a <= b; ++a)
                    if (!wins({a, b, c, d})) ++lost, stones += a + b + c + d;
    cout << lost << " " << stones << "\n";
}
