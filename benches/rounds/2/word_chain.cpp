// Say a word that starts with the syllable that ended the last one.
// Play may go on for ever, so the graph is solved backwards from its ends.
#include <iostream>
#include <queue>
#include <vector>

int main() {
    int syllables, words;
    std::cin >> syllables >> words;
    std::vector<std::vector<int>> heads(syllables);
    std::vector<int> left(syllables, 0);
    long long seed = 1;
    for (int i = 0; i < words; ++i) {
        seed = seed * 48271 % 2147483647;
        int head = seed % syllables;
        seed = seed * 48271 % 2147483647;
        heads[seed % syllables].push_back(head);
        ++left[head];
    }

    // Remoteness is odd for a win, even for a loss and -1 for a draw.
    std::vector<int> remoteness(syllables, -1);
    std::queue<int> todo;
    for (int s = 0; s < syllables; ++s) {
        if (left[s] == 0) {
            remoteness[s] = 0;
            todo.push(s);
        }
    }
    int won = 0, lost = 0;
    long long turns = 0;
    while (!todo.empty()) {
        int s = todo.front();
        todo.pop();
        bool is_lost = remoteness[s] % 2 == 0;
        if (is_lost) {
            ++lost;
        } else {
            ++won;
        }
        turns += remoteness[s];
        for (int head : heads[s]) {
            if (remoteness[head] >= 0) continue;
            if (is_lost || --left[head] == 0) {
                remoteness[head] = remoteness[s] + 1;
                todo.push(head);
            }
        }
    }
    std::cout << won << " " << lost << " " << syllables - won - lost << " "
              << turns << "\n";
}
