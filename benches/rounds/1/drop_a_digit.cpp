#include "../../workloads/mex.h"
int main() {
    int size; cin >> size; vector<char> wins(size); int total = 0;
    for (int n = 1; n < size; ++n) {
        string s = to_string(n);
        for (size_t i = 0; i < s.size() && !wins[n]; ++i) {
            string rest = string(s).erase(i, 1);
            wins[n] = !wins[rest.empty() ? 0 : stoi(rest)];
        }
        total += wins[n];
    }
    cout << total << "\n";
}
