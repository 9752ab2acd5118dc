#include <algorithm>
#include <iostream>
#include <numeric>
#include <vector>
using namespace std;

int main() {
    int size;
    cin >> size;
    vector<int> sg(size + 1), seen(size + 2, -1);
    long long total = 0;
    for (int n = 0; n <= size; ++n) {
        for (int k = 1; k <= n; ++k) {
            if (gcd(n, k) != 1) continue;
            seen[sg[n - k]] = n;
        }
        while (seen[sg[n]] == n) ++sg[n];
        total += 1LL * n * sg[n];
    }
    cout << *max_element(sg.begin(), sg.end()) << " " << total << "\n";
}
