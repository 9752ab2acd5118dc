#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

int ranks, copies, target;
vector<int> stock;
vector<int> weight;  // The stock is indexed in base copies + 1.
vector<signed char> memo;

int remoteness(int code, int total) {
    if (memo[code] >= 0) return memo[code];
    int fastest_win = 1000, slowest_loss = 0;
    for (int i = 0; i < ranks && total + i + 1 <= target; ++i) {
        if (stock[i] == 0) continue;
        --stock[i];
        int length = 1 + remoteness(code - weight[i], total + i + 1);
        ++stock[i];
        if (length % 2) fastest_win = min(fastest_win, length);
        else slowest_loss = max(slowest_loss, length);
    }
    return memo[code] = fastest_win < 1000 ? fastest_win : slowest_loss;
}

int main() {
    cin >> ranks >> copies >> target;
    stock.assign(ranks, copies);
    int states = 1;
    for (int i = 0; i < ranks; ++i) {
        weight.push_back(states);
        states *= copies + 1;
    }
    memo.assign(states, -1);

    int full = states - 1;
    cout << remoteness(full, 0) << "\n";
    for (int i = 0; i < min(ranks, target); ++i) {
        --stock[i];
        cout << (i ? " " : "") << remoteness(full - weight[i], i + 1);
        ++stock[i];
    }
    cout << "\n";
}
