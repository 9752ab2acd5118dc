#include <iostream>
#include <vector>
using namespace std;

int main() {
    int size, richest;
    cin >> size >> richest;
    int side = richest + 1;
    // A move reaches back 7 stones at most, so 8 layers are kept.
    vector<vector<char>> won(8, vector<char>(side * side));
    long long lost = 0, total = 0;
    for (int n = 0; n <= size; ++n) {
        for (int mine = 0; mine < side; ++mine) {
            for (int theirs = 0; theirs < side; ++theirs) {
                bool win = false;
                for (int k : {1, 3, 4, 7}) {
                    if (k <= n && k <= mine && !won[(n - k) % 8][theirs * side + mine - k]) {
                        win = true;
                        break;
                    }
                }
                won[n % 8][mine * side + theirs] = win;
                if (!win) ++lost, total += n;
            }
        }
    }
    cout << lost << " " << total << "\n";
}
