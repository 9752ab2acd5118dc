#include <iostream>
#include <vector>
using namespace std;

int n;
vector<int> front, back;
vector<char> won;

bool has_winning_move(int mask) {
    for (int i = 0; i < n; ++i) {
        if (!(mask >> i & 1)) continue;
        for (int j = 0; j < i; ++j) {
            if (!(mask >> j & 1)) continue;
            if (front[i] != front[j] && back[i] != back[j]) continue;
            if (!won[mask - (1 << i) - (1 << j)]) return true;
        }
    }
    return false;
}

int main() {
    int numbers;
    cin >> n >> numbers;
    long long a = 1, b = 1;
    for (int i = 0; i < n; ++i) {
        a = a * 48271 % 2147483647;
        b = b * 16807 % 2147483647;
        front.push_back(a % numbers);
        back.push_back(b % numbers);
    }

    won.resize(1 << n);
    long long lost = 0, total = 0;
    for (int mask = 0; mask < 1 << n; ++mask) {
        won[mask] = has_winning_move(mask);
        if (!won[mask]) {
            ++lost;
            total += mask;
        }
    }
    cout << lost << " " << total << "\n";
}
