#include <cstdint>
#include <iostream>
#include <string>
#include <unordered_map>
#include <vector>
using namespace std;

int n;
unordered_map<string, int> memo;

bool can_hop(const string& s, int at, int step) {
    int to = at + 2 * step;
    return 0 <= to && to < n && s[at + step] == 'o' && s[to] == '.';
}

int sg(const string& s) {
    auto it = memo.find(s);
    if (it != memo.end()) return it->second;
    uint64_t seen = 0;
    for (int start = 0; start < n; ++start) {
        if (s[start] != 'o') continue;
        for (int step : {-1, 1}) {
            if (!can_hop(s, start, step)) continue;
            string t = s;
            int at = start;
            do {
                t[at] = t[at + step] = '.';
                at += 2 * step;
                t[at] = 'o';
                seen |= 1ULL << sg(t);
            } while (can_hop(t, at, step));
        }
    }
    return memo[s] = __builtin_ctzll(~seen);
}

int main() {
    cin >> n;
    vector<int> tally(2 * n);
    string s(n, '.');
    for (int code = 0; code < 1 << n; ++code) {
        for (int i = 0; i < n; ++i) s[i] = (code >> i & 1) ? 'o' : '.';
        ++tally[sg(s)];
    }
    for (int v = 0; v < 2 * n; ++v)
        if (tally[v] > 0) cout << v << " " << tally[v] << "\n";
}
