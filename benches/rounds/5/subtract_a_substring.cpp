#include <iostream>
#include <vector>
using namespace std;

int main() {
    int size;
    cin >> size;
    vector<char> won(size + 1);
    long long count = 0, sum = 0;
    for (int n = 1; n <= size; ++n) {
        bool win = false;
        for (int prefix = n; prefix > 0 && !win; prefix /= 10) {
            for (int rest = prefix, part = 0, unit = 1; rest > 0 && !win; rest /= 10, unit *= 10) {
                part += rest % 10 * unit;
                win = part > 0 && part < n && !won[n - part];
            }
        }
        won[n] = win;
        if (!win) ++count, sum += n;
    }
    cout << count << " " << sum << "\n";
}
