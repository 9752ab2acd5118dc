// Cut a sheet in two, leaving no piece that is one square wide.
#include <iostream>
#include <vector>

int main() {
    int width, height;
    std::cin >> width >> height;
    std::vector<std::vector<int>> sg(width + 1, std::vector<int>(height + 1));
    std::vector<int> seen(2 * (width + height), 0);
    int stamp = 0, lost = 0;
    long long total = 0;
    for (int w = 2; w <= width; ++w) {
        for (int h = 2; h <= height; ++h) {
            ++stamp;
            for (int x = 2; x <= w - 2; ++x) {
                seen[sg[x][h] ^ sg[w - x][h]] = stamp;
            }
            for (int y = 2; y <= h - 2; ++y) {
                seen[sg[w][y] ^ sg[w][h - y]] = stamp;
            }
            int value = 0;
            while (seen[value] == stamp) ++value;
            sg[w][h] = value;
            if (value == 0) ++lost;
            total += 1LL * w * h * value;
        }
    }
    std::cout << lost << "\n" << total << "\n";
}
