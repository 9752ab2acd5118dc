// Advance a date by 1 to 6 days, or to the same day of the next month or
// year, but not past the last year.
#include <iostream>
#include <vector>

struct Date {
    int year, month, day;
};

static int last_year;
static std::vector<unsigned char> sg;

static bool is_leap(int year) {
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static int days_in(int year, int month) {
    static const int days[] = {31, 28, 31, 30, 31, 30,
                               31, 31, 30, 31, 30, 31};
    return month == 2 && is_leap(year) ? 29 : days[month - 1];
}

static Date tomorrow(Date d) {
    if (d.day < days_in(d.year, d.month)) {
        return {d.year, d.month, d.day + 1};
    }
    if (d.month < 12) return {d.year, d.month + 1, 1};
    return {d.year + 1, 1, 1};
}

static int slot(Date d) {
    return (d.year * 12 + d.month - 1) * 31 + d.day - 1;
}

// The date's value as a bit, or nothing if there is no such date.
static unsigned bit(Date d) {
    if (d.year > last_year || d.day > days_in(d.year, d.month)) return 0;
    return 1U << sg[slot(d)];
}

static int solve(Date d) {
    unsigned seen = 0;
    Date later = d;
    for (int k = 1; k <= 6; ++k) {
        later = tomorrow(later);
        seen |= bit(later);
    }
    if (d.month < 12) {
        seen |= bit({d.year, d.month + 1, d.day});
    } else {
        seen |= bit({d.year + 1, 1, d.day});
    }
    seen |= bit({d.year + 1, d.month, d.day});
    return __builtin_ctz(~seen);
}

int main() {
    std::cin >> last_year;
    sg.assign((last_year + 1) * 12 * 31, 0);
    int tally[9] = {};
    for (int year = last_year; year >= 1; --year) {
        for (int month = 12; month >= 1; --month) {
            for (int day = days_in(year, month); day >= 1; --day) {
                Date date{year, month, day};
                int value = solve(date);
                sg[slot(date)] = value;
                ++tally[value];
            }
        }
    }
    for (int v = 0; v < 9; ++v) {
        std::cout << tally[v] << (v < 8 ? " " : "\n");
    }
}
