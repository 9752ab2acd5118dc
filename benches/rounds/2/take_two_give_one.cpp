// Take 2k stones from one of two piles and put k on the other.
// The winner delays and the loser hurries, so a win has an odd length.
#include <algorithm>
#include <climits>
#include <iostream>
#include <vector>

static std::vector<std::vector<int>> memo;

static int solve(int a, int b);

static int steps(int a, int b) {
    int& known = memo[a][b];
    if (known < 0) known = solve(a, b);
    return known;
}

static int solve(int a, int b) {
    int longest_win = -1, shortest_loss = INT_MAX;
    auto consider = [&](int length) {
        if (length % 2 == 0) {
            longest_win = std::max(longest_win, length);
        } else {
            shortest_loss = std::min(shortest_loss, length);
        }
    };
    for (int k = 1; k <= a / 2; ++k) consider(steps(a - 2 * k, b + k));
    for (int k = 1; k <= b / 2; ++k) consider(steps(a + k, b - 2 * k));
    if (longest_win >= 0) return longest_win + 1;
    return shortest_loss == INT_MAX ? 0 : shortest_loss + 1;
}

int main() {
    int size;
    std::cin >> size;
    memo.assign(2 * size + 1, std::vector<int>(2 * size + 1, -1));
    int longest = 0;
    long long total = 0;
    for (int a = 0; a <= size; ++a) {
        for (int b = 0; b <= size; ++b) {
            int length = steps(a, b);
            longest = std::max(longest, length);
            total += length;
        }
    }
    std::cout << longest << " " << total << "\n";
}
