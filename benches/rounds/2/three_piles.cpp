// Take the same number of stones from one, two or all of three piles.
#include <iostream>
#include <utility>
#include <vector>

static int side;
static std::vector<char> is_lost;

static bool lost(int a, int b, int c) {
    if (a > b) std::swap(a, b);
    if (b > c) std::swap(b, c);
    if (a > b) std::swap(a, b);
    return is_lost[(a * side + b) * side + c];
}

static bool wins(int x, int y, int z) {
    for (int k = 1; k <= z; ++k) {
        if (lost(x, y, z - k)) return true;
        if (k <= y) {
            if (lost(x, y - k, z)) return true;
            if (lost(x, y - k, z - k)) return true;
        }
        if (k <= x) {
            if (lost(x - k, y, z)) return true;
            if (lost(x - k, y, z - k)) return true;
            if (lost(x - k, y - k, z)) return true;
            if (lost(x - k, y - k, z - k)) return true;
        }
    }
    return false;
}

int main() {
    int size;
    std::cin >> size;
    side = size + 1;
    is_lost.assign(side * side * side, false);
    long long total = 0;
    for (int x = 0; x <= size; ++x) {
        for (int y = x; y <= size; ++y) {
            for (int z = y; z <= size; ++z) {
                if (wins(x, y, z)) continue;
                is_lost[(x * side + y) * side + z] = true;
                total += x + y + z;
            }
        }
    }
    std::cout << total << "\n";
}
