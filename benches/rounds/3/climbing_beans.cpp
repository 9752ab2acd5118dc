#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

int noise(long long v) {
    return (v * v + 12345 * v) % 1000003;
}

int main() {
    int n, most;
    cin >> n >> most;
    vector<int> parent(n), reach(n);
    for (int v = 0; v < n; ++v) {
        parent[v] = max(0, v - 1 - noise(v) % 20);
        reach[v] = 1 + noise(v) / 20 % most;
    }

    vector<int> sg(n), seen(most + 2, -1);
    long long total = 0;
    int largest = 0, nim_sum = 0;
    for (int v = 0; v < n; ++v) {
        int at = v;
        for (int climbed = 0; at != 0 && climbed < reach[v]; ++climbed) {
            at = parent[at];
            seen[sg[at]] = v;
        }
        int value = 0;
        while (seen[value] == v) ++value;
        sg[v] = value;
        total += value;
        largest = max(largest, value);
        nim_sum ^= value;
    }
    cout << total << " " << largest << " " << nim_sum << "\n";
}
