#include <iostream>
#include <vector>
using namespace std;

int main() {
    int size;
    cin >> size;
    vector<int> sg(size + 1), seen(2 * size), tally(2 * size);
    long long total = 0, lost = 0;
    for (int n = 1; n <= size; ++n) {
        for (int a = 1; a <= n / 2; ++a) seen[sg[a] ^ sg[n - a]] = n;
        for (int a = 1; a <= n / 3; ++a) {
            for (int b = a; b <= (n - a) / 2; ++b) {
                seen[sg[a] ^ sg[b] ^ sg[n - a - b]] = n;
            }
        }
        while (seen[sg[n]] == n) ++sg[n];
        ++tally[sg[n]];
        total += sg[n];
    }
    for (int a = 1; a <= size; ++a) {
        for (int b = 1; b <= size; ++b) lost += tally[sg[a] ^ sg[b]];
    }
    cout << total << " " << lost << "\n";
}
