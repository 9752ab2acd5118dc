#include <iostream>
#include <vector>
using namespace std;

int main() {
    int n, most;
    cin >> n >> most;
    vector<int> piles(n);
    long long seed = 1;
    for (int& pile : piles) {
        seed = seed * 48271 % 2147483647;
        pile = 1 + seed % most;
    }

    size_t side = most + 1;
    vector<short> table(side * side * n * n);
    auto sg = [&](int l, int r, int a, int b) -> short& {
        return table[((l * n + r) * side + a) * side + b];
    };

    vector<int> seen(2 * most + 2);
    int stamp = 0;
    long long total = 0, lost = 0;
    for (int l = n - 1; l >= 0; --l)
        for (int r = l + 1; r < n; ++r) {
            for (int a = 1; a <= piles[l]; ++a)
                for (int b = 1; b <= piles[r]; ++b) {
                    ++stamp;
                    for (int x = 1; x < a; ++x) seen[sg(l, r, x, b)] = stamp;
                    for (int y = 1; y < b; ++y) seen[sg(l, r, a, y)] = stamp;
                    if (l + 1 == r) {
                        seen[a] = seen[b] = stamp;
                    } else {
                        seen[sg(l + 1, r, piles[l + 1], b)] = stamp;
                        seen[sg(l, r - 1, a, piles[r - 1])] = stamp;
                    }
                    int value = 0;
                    while (seen[value] == stamp) ++value;
                    sg(l, r, a, b) = value;
                }
            int whole = sg(l, r, piles[l], piles[r]);
            total += whole;
            lost += whole == 0;
        }
    cout << total << " " << lost << "\n";
}
