#include <iostream>
#include <vector>
using namespace std;

int main() {
    int n, most;
    cin >> n >> most;
    vector<int> unit(n + 1, 1), piles(n);
    for (int i = 0; i < n; ++i) unit[i + 1] = unit[i] * (most + 1);
    // Each lost circle marks all that can move to it.
    vector<char> won(unit[n]);
    long long lost = 0, stones = 0;
    for (int code = 0; code < unit[n]; ++code) {
        if (won[code]) continue;
        ++lost;
        for (int i = 0; i < n; ++i) stones += piles[i] = code / unit[i] % (most + 1);
        for (int i = 0; i < n; ++i) {
            int j = (i + 1) % n;
            for (int b = 0; piles[j] + b <= most; ++b)
                for (int a = 0; piles[i] + a <= most; ++a) won[code + a * unit[i] + b * unit[j]] = 1;
        }
    }
    cout << lost << " " << stones << "\n";
}
