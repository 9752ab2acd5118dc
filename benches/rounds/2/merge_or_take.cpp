// Take one stone from a heap, or merge two heaps.
#include <algorithm>
#include <iostream>
#include <string>
#include <unordered_map>
#include <vector>

// The sizes in ascending order, one to a byte.
using Heaps = std::string;

static std::unordered_map<Heaps, bool> memo;
static std::vector<int> lost;

static void add(Heaps& heaps, int size) {
    auto at = std::lower_bound(heaps.begin(), heaps.end(), size);
    heaps.insert(at, static_cast<char>(size));
}

static bool wins(const Heaps& sizes) {
    auto found = memo.find(sizes);
    if (found != memo.end()) return found->second;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        Heaps others = sizes;
        others.erase(i, 1);
        Heaps next = others;
        if (sizes[i] > 1) add(next, sizes[i] - 1);
        if (!wins(next)) return memo[sizes] = true;
        for (std::size_t j = 0; j < i; ++j) {
            next = others;
            next.erase(j, 1);
            add(next, sizes[i] + sizes[j]);
            if (!wins(next)) return memo[sizes] = true;
        }
    }
    return memo[sizes] = false;
}

static void deal(Heaps& sizes, int left, int least) {
    if (left == 0) {
        if (!wins(sizes)) ++lost[sizes.size()];
        return;
    }
    for (int size = least; size <= left; ++size) {
        sizes.push_back(static_cast<char>(size));
        deal(sizes, left - size, size);
        sizes.pop_back();
    }
}

int main() {
    int n;
    std::cin >> n;
    lost.assign(n + 1, 0);
    Heaps sizes;
    deal(sizes, n, 1);
    for (int k = 0; k <= n; ++k) {
        std::cout << lost[k] << (k < n ? " " : "\n");
    }
}
