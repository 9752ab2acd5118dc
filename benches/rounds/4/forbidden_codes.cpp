#include <iostream>
#include <queue>
#include <vector>
using namespace std;

int main() {
    int wheels, notches, percent;
    cin >> wheels >> notches >> percent;
    int total = 1;
    for (int i = 0; i < wheels; ++i) total *= notches;
    vector<char> forbidden(total);
    long long seed = 1;
    for (int code = 0; code < total; ++code) {
        seed = seed * 48271 % 2147483647;
        forbidden[code] = seed % 100 < percent;
    }

    // The remoteness is -1 until known, and even for a lost code.
    vector<int> remoteness(total, -1);
    vector<char> open(total);
    queue<int> todo;
    for (int code = 0; code < total; ++code) {
        if (forbidden[code]) continue;
        for (int unit = 1; unit < total; unit *= notches) {
            bool wraps = code / unit % notches == notches - 1;
            int next = wraps ? code - (notches - 1) * unit : code + unit;
            if (!forbidden[next]) ++open[code];
        }
        if (open[code] == 0) {
            remoteness[code] = 0;
            todo.push(code);
        }
    }
    for (; !todo.empty(); todo.pop()) {
        int code = todo.front();
        for (int unit = 1; unit < total; unit *= notches) {
            bool wraps = code / unit % notches == 0;
            int from = wraps ? code + (notches - 1) * unit : code - unit;
            if (forbidden[from] || remoteness[from] >= 0) continue;
            if (remoteness[code] % 2 == 0 || --open[from] == 0) {
                remoteness[from] = remoteness[code] + 1;
                todo.push(from);
            }
        }
    }

    long long won = 0, lost = 0, drawn = 0, length = 0;
    for (int code = 0; code < total; ++code) {
        if (forbidden[code]) continue;
        if (remoteness[code] < 0) {
            ++drawn;
        } else {
            ++(remoteness[code] % 2 ? won : lost);
            length += remoteness[code];
        }
    }
    cout << won << " " << lost << " " << drawn << " " << length << "\n";
}
