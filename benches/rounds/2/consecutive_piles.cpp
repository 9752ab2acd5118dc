// Split a pile into two or more piles whose sizes are consecutive numbers.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int size;
    std::cin >> size;
    std::vector<int> sg(size + 1, 0);
    std::vector<int> seen(4096, 0);
    int largest = 0;
    long long total = 0;
    for (int n = 1; n <= size; ++n) {
        for (int k = 2; k * (k + 1) / 2 <= n; ++k) {
            int rest = n - k * (k - 1) / 2;
            if (rest % k != 0) continue;
            int value = 0;
            for (int i = 0; i < k; ++i) value ^= sg[rest / k + i];
            seen[value] = n;
        }
        while (seen[sg[n]] == n) ++sg[n];
        largest = std::max(largest, sg[n]);
        total += 1LL * n * sg[n];
    }
    std::cout << largest << " " << total << "\n";
}
