#include <iostream>
#include <map>
#include <vector>
using namespace std;

int main() {
    int size;
    cin >> size;
    vector<vector<int>> proper(size + 1);
    for (int d = 2; 2 * d <= size; ++d)
        for (int n = 2 * d; n <= size; n += d)
            proper[n].push_back(d);

    vector<int> sg(size + 1), seen(1 << 16);
    map<int, int> tally;
    for (int n = 2; n <= size; ++n) {
        const vector<int>& ds = proper[n];
        for (size_t i = 0; i < ds.size(); ++i)
            for (size_t j = i; j < ds.size(); ++j)
                seen[sg[ds[i]] ^ sg[ds[j]]] = n;
        int value = 0;
        while (seen[value] == n) ++value;
        sg[n] = value;
        ++tally[value];
    }
    for (auto [value, piles] : tally)
        cout << value << " " << piles << "\n";
}
