#include "mex.h"
int main() {
    int size; cin >> size;
    vector<vector<uint8_t>> sg(size + 2, vector<uint8_t>(size + 2)); long long total = 0;
    const int steps[4][2] = {{-2, 1}, {-2, -1}, {-1, -2}, {1, -2}};
    for (int d = 0; d <= size; ++d)
        for (int x = 0; x <= d; ++x) {
            unsigned seen = 0;
            for (const auto& [dx, dy] : steps) if (x + dx >= 0 && d - x + dy >= 0) seen |= 1u << sg[x + dx][d - x + dy];
            total += 1ll * x * (sg[x][d - x] = __builtin_ctz(~seen));
        }
    cout << total << "\n";
}
