#include <iostream>
#include <random>
#include <vector>
using namespace std;

int n;
vector<vector<pair<int, int>>> edges;
vector<signed char> memo;

int wins(int mine, int theirs, int last) {
    signed char& known = memo[(size_t(last) * n + mine) * n + theirs];
    if (known >= 0) return known;
    for (auto [to, letter] : edges[mine]) {
        if (letter >= last && !wins(theirs, to, letter)) return known = 1;
    }
    return known = 0;
}

int main() {
    int degree;
    cin >> n >> degree;
    minstd_rand random;
    random.discard(2 * degree);
    edges.resize(n);
    for (int v = 1; v < n; ++v) {
        for (int k = 0; k < degree; ++k) {
            int to = random() % v;
            edges[v].emplace_back(to, random() % 26);
        }
    }
    memo.assign(size_t(26) * n * n, -1);
    long long won = 0, total = 0;
    for (int a = 0; a < n; ++a)
        for (int b = 0; b < n; ++b)
            if (wins(a, b, 0)) ++won, total += a * n + b;
    cout << won << " " << total << "\n";
}
