#include <iostream>
#include <numeric>
#include <utility>
#include <vector>
using namespace std;

int n;
vector<int> a;
vector<signed char> memo;

bool wins(int i) {
    if (memo[i] >= 0) return memo[i];
    bool won = false;
    for (int j = i % a[i]; j < n && !won; j += a[i]) {
        if (a[j] <= a[i]) continue;
        won = !wins(j);
    }
    memo[i] = won;
    return won;
}

int main() {
    cin >> n;
    a.resize(n);
    iota(a.begin(), a.end(), 1);
    long long seed = 1;
    for (int i = 1; i < n; ++i) {
        seed = seed * 48271 % 2147483647;
        swap(a[i], a[seed % (i + 1)]);
    }
    memo.assign(n, -1);
    long long won = 0, total = 0;
    for (int i = 0; i < n; ++i) {
        if (wins(i)) {
            ++won;
            total += i;
        }
    }
    cout << won << " " << total << "\n";
}
