#include <iostream>
#include <vector>
using namespace std;

bool lit(int x, int y) {
    return (x * x + 3 * y * y + x * y) % 7 < 3;
}

int main() {
    int n;
    cin >> n;
    vector<vector<int>> sg(n, vector<int>(n));
    vector<int> seen(2 * n * n + 1);
    int stamp = 0;
    long long checksum = 0;
    for (int x = 0; x < n; ++x) {
        int row = 0;
        for (int y = 0; y < n; ++y) {
            ++stamp;
            for (int a = 0; a < x; ++a)
                for (int b = 0; b < y; ++b)
                    seen[sg[a][y] ^ sg[x][b] ^ sg[a][b]] = stamp;
            int value = 0;
            while (seen[value] == stamp) ++value;
            sg[x][y] = value;
            if (lit(x, y)) row ^= value;
        }
        checksum = (checksum * 1009 + row) % 1000000007;
    }
    cout << checksum << "\n";
}
