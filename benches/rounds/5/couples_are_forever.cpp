#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int size;
    cin >> size;
    vector<int> sg(size + 1), seen(1 << 16);
    long long sum = 0;
    for (int n = 3; n <= size; ++n) {
        for (int a = 1; a <= n / 2; ++a) seen[sg[a] ^ sg[n - a]] = n;
        while (seen[sg[n]] == n) ++sg[n];
        sum += 1LL * n * sg[n];
    }
    cout << *max_element(sg.begin(), sg.end()) << " " << sum << "\n";
}
