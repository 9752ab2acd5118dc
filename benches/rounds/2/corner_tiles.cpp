// Cover three free cells of a board with an L-shaped tile.
// A board has at most 8 rows and 8 columns, with one row to a byte.
#include <algorithm>
#include <cstdint>
#include <iostream>
#include <unordered_map>

using Board = std::uint64_t;

static const Board first_column = 0x0101010101010101;
static std::unordered_map<Board, int> memo;

static Board to_left(Board b) { return (b & ~first_column) >> 1; }

static Board to_right(Board b) { return b << 1 & ~first_column; }

static Board swap_bits(Board b, Board mask, int shift) {
    Board differ = (b ^ b >> shift) & mask;
    return b ^ differ ^ differ << shift;
}

static Board transpose(Board b) {
    b = swap_bits(b, 0x00aa00aa00aa00aa, 7);
    b = swap_bits(b, 0x0000cccc0000cccc, 14);
    return swap_bits(b, 0x00000000f0f0f0f0, 28);
}

static Board to_corner(Board b) {
    b >>= __builtin_ctzll(b) / 8 * 8;
    while (!(b & first_column)) b >>= 1;
    return b;
}

static Board canonical(Board b) {
    Board best = ~0ULL;
    for (int turn = 0; turn < 4; ++turn) {
        b = transpose(b);
        best = std::min(best, to_corner(b));
        b = __builtin_bswap64(b);
        best = std::min(best, to_corner(b));
    }
    return best;
}

static Board first_region(Board open) {
    Board region = 0, grown = open & -open;
    while (grown != region) {
        region = grown;
        grown |= to_left(region) | to_right(region);
        grown |= region << 8 | region >> 8;
        grown &= open;
    }
    return region;
}

static int sg(Board open);

static int region_sg(Board open) {
    auto found = memo.find(open);
    if (found != memo.end()) return found->second;
    std::uint64_t seen = 0;
    for (Board left = open; left; left &= left - 1) {
        Board cell = left & -left;
        for (Board upright : {cell >> 8, cell << 8}) {
            if (!(open & upright)) continue;
            for (Board beside : {to_left(cell), to_right(cell)}) {
                if (!(open & beside)) continue;
                seen |= 1ULL << sg(open ^ cell ^ upright ^ beside);
            }
        }
    }
    return memo[open] = __builtin_ctzll(~seen);
}

static int sg(Board open) {
    int value = 0;
    while (open) {
        Board region = first_region(open);
        value ^= region_sg(canonical(region));
        open ^= region;
    }
    return value;
}

int main() {
    int height, width, least;
    std::cin >> height >> width >> least;
    Board full = 0;
    for (int r = 0; r < height; ++r) full |= ((1ULL << width) - 1) << 8 * r;
    for (int notch = least; notch <= width; ++notch) {
        Board board = full ^ ((1ULL << notch) - 1);
        std::cout << sg(board) << (notch < width ? " " : "\n");
    }
}
