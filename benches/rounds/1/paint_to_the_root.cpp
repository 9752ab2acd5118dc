#include "../../workloads/mex.h"
vector<vector<int>> kids;
void below(int v, vector<int>& out) { out.push_back(v); for (int c : kids[v]) below(c, out); }
int main() {
    int size; cin >> size; long long seed = 1, total = 0; vector<int> noise(size), parent(size, -1), sg(size); kids.resize(size);
    for (int v = 0; v < size; ++v) {
        noise[v] = seed = seed * 48271 % 2147483647;
        if (v) kids[parent[v] = max(0, v - 1 - noise[v] % 400)].push_back(v);
    }
    Stamps seen(2 * size + 2);
    for (int root = size - 1; root >= 0; --root) {
        vector<int> all; below(root, all); seen.clear();
        for (int v : all) if (noise[v] / 400 % 2 == 0) {
            int x = 0;
            for (int c : kids[v]) x ^= sg[c];
            for (int at = v; at != root; at = parent[at]) for (int c : kids[parent[at]]) if (c != at) x ^= sg[c];
            seen.add(x);
        }
        total += 1ll * root * (sg[root] = seen.mex());
    }
    cout << total << "\n";
}
