#include <iostream>
#include <utility>
#include <vector>
using namespace std;

int limit, kinds;
vector<pair<int, int>> pairs;
vector<vector<int>> id;  // The index in `pairs` of two hands, in any order.

int tapped(int hand, int fingers) {
    return hand + fingers >= limit ? 0 : hand + fingers;
}

template <class Visit>
void for_moves(int state, Visit visit) {
    int mine = state / kinds, theirs = state % kinds;
    auto [a, b] = pairs[mine];
    auto [c, d] = pairs[theirs];
    for (int fingers : {a, b}) {
        if (fingers == 0) continue;
        if (c > 0) visit(id[tapped(c, fingers)][d] * kinds + mine);
        if (d > 0) visit(id[c][tapped(d, fingers)] * kinds + mine);
    }
    for (int low = 0; low <= (a + b) / 2; ++low)
        if (low != a && a + b - low < limit)
            visit(theirs * kinds + id[low][a + b - low]);
}

int main() {
    cin >> limit;
    id.assign(limit, vector<int>(limit));
    for (int a = 0; a < limit; ++a)
        for (int b = a; b < limit; ++b) {
            id[a][b] = id[b][a] = kinds++;
            pairs.push_back({a, b});
        }

    // The moves into state t come from sources[begin[t]..begin[t + 1]).
    int states = kinds * kinds;
    vector<int> open(states), begin(states + 1);
    for (int s = 0; s < states; ++s)
        for_moves(s, [&](int t) {
            ++open[s];
            ++begin[t];
        });
    for (int s = 0; s < states; ++s) begin[s + 1] += begin[s];
    vector<int> sources(begin[states]);
    for (int s = 0; s < states; ++s)
        for_moves(s, [&](int t) { sources[--begin[t]] = s; });

    vector<int> remoteness(states, -1), queue;
    for (int s = 0; s < states; ++s)
        if (open[s] == 0) {
            remoteness[s] = 0;
            queue.push_back(s);
        }
    for (size_t head = 0; head < queue.size(); ++head) {
        int t = queue[head];
        for (int i = begin[t]; i < begin[t + 1]; ++i) {
            int s = sources[i];
            if (remoteness[s] >= 0) continue;
            if (remoteness[t] % 2 == 0 || --open[s] == 0) {
                remoteness[s] = remoteness[t] + 1;
                queue.push_back(s);
            }
        }
    }

    long long won = 0, lost = 0, drawn = 0, length = 0;
    for (int r : remoteness) {
        if (r < 0) {
            ++drawn;
        } else {
            ++(r % 2 ? won : lost);
            length += r;
        }
    }
    cout << won << " " << lost << " " << drawn << " " << length << "\n";
}
