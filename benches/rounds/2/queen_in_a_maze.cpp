// A queen slides up, left or diagonally up and left, and cannot pass a wall.
#include <iostream>
#include <string>
#include <vector>

int main() {
    int size, rarity;
    std::cin >> size >> rarity;
    std::vector<std::string> maze(size);
    long long seed = 1;
    for (std::string& row : maze) {
        for (int c = 0; c < size; ++c) {
            seed = seed * 48271 % 2147483647;
            row += seed % rarity == 0 ? '#' : '.';
        }
    }

    const int directions[3][2] = {{-1, 0}, {0, -1}, {-1, -1}};
    std::vector<std::vector<int>> sg(size, std::vector<int>(size, 0));
    std::vector<int> seen(3 * size + 1, 0);
    int stamp = 0;
    long long total = 0;
    for (int r = 0; r < size; ++r) {
        for (int c = 0; c < size; ++c) {
            if (maze[r][c] != '.') continue;
            ++stamp;
            for (const auto& step : directions) {
                int y = r + step[0], x = c + step[1];
                while (y >= 0 && x >= 0 && maze[y][x] == '.') {
                    seen[sg[y][x]] = stamp;
                    y += step[0];
                    x += step[1];
                }
            }
            int value = 0;
            while (seen[value] == stamp) ++value;
            sg[r][c] = value;
            total += (r + 2LL * c + 1) * value;
        }
    }
    std::cout << total << "\n";
}
