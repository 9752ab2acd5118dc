#include <algorithm>
#include <climits>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int n, groups;
    cin >> n >> groups;
    vector<vector<int>> out(n);
    long long seed = 1;
    for (int i = 0; i < 6 * n; ++i) {
        seed = seed * 48271 % 2147483647;
        int from = seed % n;
        seed = seed * 48271 % 2147483647;
        int to = from - 1 - seed % 1000;
        if (to >= 0) out[from].push_back(to);
    }

    // The number of steps is odd exactly at the won vertices.
    vector<int> steps(n);
    long long total = 0;
    for (int v = 0; v < n; ++v) {
        int slowest_win = 0, fastest_loss = INT_MAX;
        for (int w : out[v]) {
            int length = steps[w] + 1;
            if (length % 2) slowest_win = max(slowest_win, length);
            else fastest_loss = min(fastest_loss, length);
        }
        if (!out[v].empty())
            steps[v] = slowest_win ? slowest_win : fastest_loss;
        total += steps[v];
    }

    int won = 0;
    for (long long g = 1; g <= groups; ++g) {
        int longest = 0;
        for (int i = 1; i <= 5; ++i)
            longest = max(longest, steps[(g * 7919 + i * i * 104729) % n]);
        won += longest % 2;
    }
    cout << total << "\n" << won << "\n";
}
