#include <cmath>
#include <iostream>
#include <queue>
#include <vector>
using namespace std;

int main() {
    int cap;
    cin >> cap;
    // The moves into each heap, as linked lists. Move e starts at heap e / 2.
    vector<int> head(cap + 1, -1), link(2 * (cap + 1));
    vector<char> open(cap + 1), result(cap + 1, 'D');
    for (int n = 1; n <= cap; ++n) {
        int root = static_cast<int>(sqrt(n));
        for (int next : {n - root * root, n + root * root}) {
            if (next > cap) continue;
            int e = 2 * n + open[n]++;
            link[e] = head[next];
            head[next] = e;
        }
    }

    queue<int> todo;
    result[0] = 'P';
    for (todo.push(0); !todo.empty(); todo.pop()) {
        int n = todo.front();
        for (int e = head[n]; e >= 0; e = link[e]) {
            int from = e / 2;
            if (result[from] != 'D') continue;
            if (result[n] == 'P' || --open[from] == 0) {
                result[from] = result[n] == 'P' ? 'N' : 'P';
                todo.push(from);
            }
        }
    }

    for (char r : {'N', 'P', 'D'}) {
        long long heaps = 0, total = 0;
        for (int n = 0; n <= cap; ++n) {
            if (result[n] == r) {
                ++heaps;
                total += n;
            }
        }
        cout << r << " " << heaps << " " << total << "\n";
    }
}
