// A token jumps between the vertices of a tree, ever further.
#include <algorithm>
#include <iostream>
#include <vector>

static int size;
static std::vector<std::vector<int>> distance, memo;

static int sg(int v, int last) {
    if (memo[last][v] >= 0) return memo[last][v];
    std::vector<char> seen(size + 1, false);
    const std::vector<int>& row = distance[v];
    for (int u = 0; u < size; ++u) {
        if (row[u] <= last) continue;
        int known = memo[row[u]][u];
        seen[known >= 0 ? known : sg(u, row[u])] = true;
    }
    int value = 0;
    while (seen[value]) ++value;
    return memo[last][v] = value;
}

int main() {
    int reach;
    std::cin >> size >> reach;
    distance.assign(size, std::vector<int>(size, 0));
    long long seed = 1;
    for (int v = 1; v < size; ++v) {
        seed = seed * 48271 % 2147483647;
        int parent = v - 1 - seed % std::min(v, reach);
        for (int u = 0; u < v; ++u) {
            distance[v][u] = distance[parent][u] + 1;
            distance[u][v] = distance[v][u];
        }
    }
    memo.assign(size, std::vector<int>(size, -1));
    long long total = 0;
    for (int v = 0; v < size; ++v) total += (v + 1LL) * sg(v, 0);
    std::cout << total << "\n";
}
