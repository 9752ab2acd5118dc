// Strike a palindrome of two or more letters out of a word; close the gap.
#include <bitset>
#include <iostream>
#include <string>
#include <unordered_map>

static std::unordered_map<std::string, int> memo;

static bool is_palindrome(const std::string& s, int i, int j) {
    for (; i < j; ++i, --j) {
        if (s[i] != s[j]) return false;
    }
    return true;
}

static int sg(const std::string& s) {
    auto found = memo.find(s);
    if (found != memo.end()) return found->second;
    int length = static_cast<int>(s.size());
    std::bitset<128> seen;
    for (int i = 0; i < length; ++i) {
        for (int j = i + 1; j < length; ++j) {
            if (!is_palindrome(s, i, j)) continue;
            std::string rest = s;
            rest.erase(i, j - i + 1);
            seen[sg(rest)] = true;
        }
    }
    int value = 0;
    while (seen[value]) ++value;
    return memo[s] = value;
}

int main() {
    int words, length;
    std::cin >> words >> length;
    long long seed = 1;
    for (int w = 1; w <= words; ++w) {
        std::string s;
        for (int i = 0; i < length; ++i) {
            seed = seed * 48271 % 2147483647;
            s += "abc"[seed % 3];
        }
        std::cout << sg(s) << (w < words ? " " : "\n");
    }
}
