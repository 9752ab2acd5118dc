// Divide a huge number by anything from 2 up to itself, rounding down.
#include <cstdint>
#include <iostream>
#include <unordered_map>

static std::unordered_map<long long, int> memo;

static int sg(long long n) {
    auto found = memo.find(n);
    if (found != memo.end()) return found->second;
    // Each move at least halves the number, so values are below 63.
    std::uint64_t seen = 0;
    long long d = 2;
    while (d <= n) {
        long long quotient = n / d;
        seen |= 1ULL << sg(quotient);
        d = n / quotient + 1;
    }
    return memo[n] = __builtin_ctzll(~seen);
}

int main() {
    long long start;
    int tries;
    std::cin >> start >> tries;
    long long total = 0;
    for (int d = 1; d <= tries; ++d) total += 1LL * d * sg(start / d);
    std::cout << sg(start) << " " << total << "\n";
}
