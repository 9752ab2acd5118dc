#include <iostream>
#include <unordered_map>
using namespace std;

long long limit = 1;
int most;
unordered_map<long long, bool> memo;

bool wins(long long x) {
    if (x >= limit) return true;
    auto known = memo.find(x);
    if (known != memo.end()) return known->second;
    bool won = false;
    for (int k = 2; k <= most && !won; ++k) {
        won = !wins(x * k);
    }
    memo[x] = won;
    return won;
}

int main() {
    int exponent, starts;
    cin >> exponent >> most >> starts;
    for (int i = 0; i < exponent; ++i) limit *= 10;
    long long won = 0, total = 0;
    for (int x = 1; x <= starts; ++x) {
        if (wins(x)) {
            ++won;
            total += x;
        }
    }
    cout << won << " " << total << "\n";
}
