#include <algorithm>
#include <array>
#include <iostream>
#include <random>
#include <vector>
using namespace std;

// Every piece of a stretch runs from one of its ends to the nearest copy of a letter, or lies between two copies.
vector<int> text;
vector<array<int, 26>> after, before;          // The first copy at or after i, and the last one before i.
vector<array<signed char, 26>> ahead, behind;  // The values of the stretches from i to those copies.

int sg(int from, int to);

int head(int i, int c) {
    if (ahead[i][c] < 0) ahead[i][c] = sg(i, after[i][c]);
    return ahead[i][c];
}

int tail(int i, int c) {
    if (behind[i][c] < 0) behind[i][c] = sg(before[i][c] + 1, i);
    return behind[i][c];
}

int sg(int from, int to) {
    unsigned seen = 0;
    for (int c = 0; c < 26; ++c) {
        if (after[from][c] >= to) continue;
        int value = head(from, c) ^ tail(to, c);
        for (int i = after[from][c]; i < before[to][c]; i = after[i + 1][c]) value ^= head(i + 1, c);
        seen |= 1U << value;
    }
    return __builtin_ctz(~seen);
}

int main() {
    int size, queries, longest;
    cin >> size >> queries >> longest;
    minstd_rand random;
    for (int i = 0; i < size; ++i) text.push_back(random() % 26);
    after.resize(size + 1);
    before.resize(size + 1);
    after[size].fill(size);
    before[0].fill(-1);
    for (int i = size - 1; i >= 0; --i) after[i] = after[i + 1], after[i][text[i]] = i;
    for (int i = 0; i < size; ++i) before[i + 1] = before[i], before[i + 1][text[i]] = i;
    array<signed char, 26> unknown;
    unknown.fill(-1);
    ahead.assign(size + 1, unknown);
    behind.assign(size + 1, unknown);
    long long won = 0, total = 0;
    for (int q = 0; q < queries; ++q) {
        int start = random() % size;
        int value = sg(start, min<int>(size, start + random() % longest + 1));
        won += value != 0;
        total += value;
    }
    cout << won << " " << total << "\n";
}
