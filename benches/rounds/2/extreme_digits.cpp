// Subtract a number's largest digit, or its smallest digit other than 0.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int size;
    std::cin >> size;
    std::vector<char> wins(size + 1, false);
    long long lost = 0, total = 0;
    for (int n = 1; n <= size; ++n) {
        int low = 9, high = 1;
        for (int rest = n; rest > 0; rest /= 10) {
            int d = rest % 10;
            if (d > 0) {
                low = std::min(low, d);
                high = std::max(high, d);
            }
        }
        wins[n] = !wins[n - high] || !wins[n - low];
        if (!wins[n]) {
            ++lost;
            total += n;
        }
    }
    std::cout << lost << " " << total << "\n";
}
