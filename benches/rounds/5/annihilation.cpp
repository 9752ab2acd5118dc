#include <algorithm>
#include <iostream>
#include <random>
#include <vector>
using namespace std;

int main() {
    int n;
    cin >> n;
    minstd_rand random;
    vector<int> draws{1};
    for (int i = 0; i < 3 * n; ++i) draws.push_back(random());
    vector<pair<int, int>> edges;
    for (int v = 0; v < n; ++v) {
        for (int k = 0; k < v % 4; ++k) {
            int w = draws[3 * v + k] % n;
            if (w != v) edges.emplace_back(v, w);
        }
    }
    vector<char> outcome(1 << n, 'D'), left(1 << n);
    vector<int> queue;
    for (int mask = 0; mask < 1 << n; ++mask) {
        int moves = 0;
        for (auto edge : edges) moves += mask >> edge.first & 1;
        left[mask] = moves;
        if (moves == 0) outcome[mask] = 'P', queue.push_back(mask);
    }
    for (size_t head = 0; head < queue.size(); ++head) {
        int mask = queue[head];
        for (auto [v, w] : edges) {
            if (mask >> v & 1) continue;
            int before = mask ^ (1 << v) ^ (1 << w);
            if (outcome[before] != 'D') continue;
            if (outcome[mask] == 'P') {
                outcome[before] = 'N';
                queue.push_back(before);
            } else if (--left[before] == 0) {
                outcome[before] = 'P';
                queue.push_back(before);
            }
        }
    }
    for (char kind : {'P', 'N', 'D'}) cout << count(outcome.begin(), outcome.end(), kind) << (kind == 'D' ? "\n" : " ");
}
