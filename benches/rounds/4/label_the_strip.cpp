#include <cstdlib>
#include <iostream>
#include <vector>
using namespace std;

// Indexed by the left label, the right label and the length.
int sg[10][10][5001];

// A 0 stands for the end of the strip.
bool fits(int label, int beside) {
    return beside == 0 || abs(label - beside) >= 2;
}

int main() {
    int size, k;
    cin >> size >> k;
    vector<int> seen(2 * size * k + 2);
    vector<long long> total(k + 1);
    int stamp = 0;
    for (int n = 1; n <= size; ++n) {
        for (int left = 0; left <= k; ++left) {
            for (int right = 0; right <= k; ++right) {
                ++stamp;
                for (int i = 0; i < n; ++i) {
                    for (int label = 1; label <= k; ++label) {
                        if (i == 0 && !fits(label, left)) continue;
                        if (i == n - 1 && !fits(label, right)) continue;
                        int before = sg[left][label][i];
                        int after = sg[label][right][n - 1 - i];
                        seen[before ^ after] = stamp;
                    }
                }
                int value = 0;
                while (seen[value] == stamp) ++value;
                sg[left][right][n] = value;
                total[left] += 1LL * n * value;
            }
        }
    }
    for (long long t : total) cout << t << "\n";
}
