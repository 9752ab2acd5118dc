// Both players mark crosses, and whoever makes three in a row loses.
#include <iostream>
#include <vector>

enum Result : char { unknown, won, lost };

static int area;
static std::vector<unsigned> lines;
static std::vector<Result> memo;

static bool wins(unsigned crosses);

static bool solve(unsigned crosses) {
    for (unsigned line : lines) {
        if ((crosses & line) == line) return true;
    }
    bool stuck = true;
    for (int i = 0; i < area; ++i) {
        if (crosses >> i & 1) continue;
        if (!wins(crosses | 1U << i)) return true;
        stuck = false;
    }
    return stuck;
}

static bool wins(unsigned crosses) {
    if (memo[crosses] == unknown) {
        memo[crosses] = solve(crosses) ? won : lost;
    }
    return memo[crosses] == won;
}

int main() {
    int height, width;
    std::cin >> height >> width;
    area = height * width;
    const int directions[4][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    for (int r = 0; r < height; ++r) {
        for (int c = 0; c < width; ++c) {
            for (const auto& step : directions) {
                int y = r + 2 * step[0], x = c + 2 * step[1];
                if (y >= height || x < 0 || x >= width) continue;
                unsigned line = 0;
                for (int k = 0; k < 3; ++k) {
                    line |= 1U << ((r + k * step[0]) * width + c + k * step[1]);
                }
                lines.push_back(line);
            }
        }
    }
    memo.assign(1ULL << area, unknown);
    int count = 0, total = 0;
    for (int i = 0; i < area; ++i) {
        for (int j = 0; j < i; ++j) {
            if (wins(1U << i | 1U << j)) continue;
            ++count;
            total += i * area + j;
        }
    }
    std::cout << (wins(0) ? "N " : "P ") << count << " " << total << "\n";
}
