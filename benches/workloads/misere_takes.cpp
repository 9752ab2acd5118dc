#include "mex.h"
int main() {
    int size; cin >> size;
    vector<int> takes; vector<char> lost(size + 1); int total = 0;
    for (int k = 1; k <= 40; ++k) takes.push_back(k * k * k % 997 + 1);
    for (int n = 0; n <= size; ++n) {
        bool moved = false, wins = false;
        for (int k : takes)
            if (k <= n) {
                moved = true;
                if ((wins = lost[n - k])) break;
            }
        total += lost[n] = moved && !wins;
    }
    cout << total << "\n";
}
