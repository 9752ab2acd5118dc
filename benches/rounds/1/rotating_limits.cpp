#include "../../workloads/mex.h"
int main() {
    int size, limits[20]; cin >> size; long long seed = 1, total = 0;
    for (int& limit : limits) limit = 1 + (seed = seed * 48271 % 2147483647) % 16;
    vector<array<bool, 20>> wins(size + 1);
    for (int stones = 0; stones <= size; ++stones) for (int turn = 0; turn < 20; ++turn) {
        bool won = stones == 0;
        for (int k = 1; k <= min(stones, limits[turn]) && !won; ++k) won = !wins[stones - k][(turn + 1) % 20];
        wins[stones][turn] = won;
        if (!won) total += stones % 1000 + turn;
    }
    cout << total << "\n";
}
