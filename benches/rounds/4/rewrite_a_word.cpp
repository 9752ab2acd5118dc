#include <cstdint>
#include <iostream>
#include <string>
#include <unordered_map>
#include <utility>
using namespace std;

const pair<string, string> rules[] = {
    {"aa", "b"}, {"ab", ""}, {"bbb", "a"}, {"bab", "aa"}};
unordered_map<string, int> memo;

int sg(const string& s) {
    auto known = memo.find(s);
    if (known != memo.end()) return known->second;
    uint64_t seen = 0;
    for (const auto& [from, to] : rules) {
        size_t i = s.find(from);
        for (; i != string::npos; i = s.find(from, i + 1)) {
            string next = s;
            next.replace(i, from.size(), to);
            seen |= 1ULL << sg(next);
        }
    }
    return memo[s] = __builtin_ctzll(~seen);
}

int main() {
    int length;
    cin >> length;
    long long lost = 0, total = 0;
    for (int bits = 0; bits < 1 << length; ++bits) {
        string s;
        for (int i = 0; i < length; ++i) s += "ab"[bits >> i & 1];
        int value = sg(s);
        lost += value == 0;
        total += value;
    }
    cout << lost << " " << total << "\n";
}
