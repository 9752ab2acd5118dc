#include "../../workloads/mex.h"
unordered_set<string> allowed; unordered_map<string, int> memo;
int sg(const string& s) {
    if (auto it = memo.find(s); it != memo.end()) return it->second;
    Bits seen;
    for (char c = 'a'; c <= 'z'; ++c) for (const string& t : {c + s, s + c}) if (allowed.count(t)) seen.add(sg(t));
    return memo[s] = seen.mex();
}
int main() {
    int size, length; cin >> size >> length; long long seed = 1, total = 0;
    for (int w = 0; w < size; ++w) {
        string word;
        for (int i = 0; i < length; ++i) word += 'a' + (seed = seed * 48271 % 2147483647) % 26;
        for (int i = 0; i < length; ++i) for (int j = i; j < length; ++j) allowed.insert(word.substr(i, j - i + 1));
    }
    for (auto& s : allowed) total += s.size() * sg(s);
    cout << sg("") << " " << total << "\n";
}
