#include <algorithm>
#include <cstdint>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int size;
    cin >> size;
    // Each row, column and diagonal keeps the values seen on it as bits.
    using Bits = vector<uint64_t>;
    const Bits empty(3 * size / 64 + 2);
    vector<Bits> rows(size, empty), diagonals(2 * size, empty);
    vector<vector<int>> sg(size, vector<int>(size));
    long long sum = 0;
    int most = 0;
    for (int x = 0; x < size; ++x) {
        Bits column = empty;
        for (int y = 0; y < size; ++y) {
            Bits &row = rows[y], &diagonal = diagonals[x - y + size];
            int a = x >= 1 && y >= 2 ? sg[x - 1][y - 2] : -1;
            int b = x >= 2 && y >= 1 ? sg[x - 2][y - 1] : -1;
            int value = -1;
            for (int w = 0; value < 0; ++w) {
                for (uint64_t open = ~(column[w] | row[w] | diagonal[w]); open && value < 0; open &= open - 1) {
                    int v = 64 * w + __builtin_ctzll(open);
                    if (v != a && v != b) value = v;
                }
            }
            for (Bits* line : {&column, &row, &diagonal}) (*line)[value / 64] |= 1ULL << value % 64;
            sg[x][y] = value;
            most = max(most, value);
            sum += value;
        }
    }
    cout << most << " " << sum << "\n";
}
