#include <cstdint>
#include <iostream>
#include <unordered_map>
using namespace std;

// A grid has two bits for each cell: 0 if it is empty, or else the colour.
using Grid = uint64_t;
const int DOWN[] = {-1, 1, 0, 0}, RIGHT[] = {0, 0, -1, 1};
int rows, columns;
unordered_map<Grid, int> memo;

int at(Grid grid, int r, int c) {
    return grid >> (2 * (r * columns + c)) & 3;
}

Grid put(Grid grid, int r, int c, int stone) {
    int shift = 2 * (r * columns + c);
    return (grid & ~(3ULL << shift)) | Grid(stone) << shift;
}

template <class Visit>
void for_moves(Grid grid, Visit visit) {
    for (int r = 0; r < rows; ++r)
        for (int c = 0; c < columns; ++c) {
            int stone = at(grid, r, c);
            if (stone == 0) continue;
            for (int d = 0; d < 4; ++d) {
                int y = r + DOWN[d], x = c + RIGHT[d];
                if (y < 0 || y >= rows || x < 0 || x >= columns) continue;
                if (at(grid, y, x) == 3 - stone)
                    visit(put(put(grid, r, c, 0), y, x, stone));
            }
        }
}

int sg(Grid grid) {
    auto it = memo.find(grid);
    if (it != memo.end()) return it->second;
    uint64_t seen = 0;
    for_moves(grid, [&](Grid next) { seen |= 1ULL << sg(next); });
    return memo[grid] = __builtin_ctzll(~seen);
}

int main() {
    int gaps;
    cin >> rows >> columns >> gaps;
    Grid start = 0;
    for (int r = 0; r < rows; ++r)
        for (int c = 0; c < columns; ++c)
            if (r * columns + c >= gaps)
                start = put(start, r, c, 1 + (r + c) % 2);

    cout << sg(start) << "\n";
    const char* separator = "";
    for_moves(start, [&](Grid next) {
        cout << separator << sg(next);
        separator = " ";
    });
    cout << "\n";
}
