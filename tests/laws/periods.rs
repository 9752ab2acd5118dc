//! Periods that are proved from a rule's formulas, against search.

use fastrand::Rng;
use grundy::Rig;

use super::under;

/// Two kinds of heap that move and split into each other. Some heaps go a little below 0.
fn system(rng: &mut Rng) -> String {
    let low = -rng.i8(0..3);
    let mut one_move = || {
        let [first, second] = [0, 1].map(|_| ["g", "h"][rng.usize(0..2)]);
        let take = rng.i8(1..5);
        match rng.u8(0..7) {
            0 | 1 => format!("move {first}(n - {take}) if n - {take} >= {low}"),
            2 => format!("move {first}(n - {take}) if n > {take} and n % {} != 1", rng.u8(2..4)),
            3 => format!("move 0 if n == {take}"),
            4 => format!("move {first}(i) + {second}(n - {take} - i) for i in 0..(n - {take}) / 2"),
            5 => format!("move {first}(i) + {second}(n - {take} - i) for i in 0..n - {take} by 2"),
            _ => format!("move {first}(i) + {second}(n - 5 - i) for i in {low}..n - 5 - {low}"),
        }
    };
    format!("game g(n) {{ {}; {} }}\ngame h(n) {{ {} }}\n", one_move(), one_move(), one_move())
}

fn with_a_state(rng: &mut Rng) -> String {
    let takes: Vec<u8> = (0..3).map(|_| rng.u8(1..7)).collect();
    let moves = match rng.u8(0..3) {
        0 => format!("move s(n - k, k) for k in {takes:?} if k <= n and k != last"),
        1 => format!("move s(n - k, k) for k in 1..min(n, last + 1, {})", takes[0]),
        _ => "move s(k, last) for k in 0..<n; move s(n - k, last - k) for k in 1..min(n, last)".to_owned(),
    };
    format!("game s(n, last) {{ {moves} }}\nfn g(n) = s(n, 2)\n")
}

#[test]
fn each_proved_period_holds_further_than_it_was_seen() {
    let count: u64 = std::env::var("VARIANTS").ok().and_then(|count| count.parse().ok()).unwrap_or(24);
    let mut proved = 0;
    for seed in 0..count {
        let rng = &mut Rng::with_seed(seed);
        let (rule, heap) = if seed % 3 == 0 { (with_a_state(rng), "s(n, 2)") } else { (system(rng), "g(n)") };
        let mut rig = Rig::new("+law", 1, "");
        let (answer, error) = rig.run(&format!("{rule}let found = law({heap} for n in 0..)\nfound.proved"));
        assert!(error.is_none(), "{rule}{error:?}");
        if answer != "true\n" {
            continue;
        }
        proved += 1;
        let searched = under("-law", &format!("{rule}[sg({heap}) for n in 0..2600]"));
        assert_eq!(rig.run("[found[n] for n in 0..2600]").0, searched, "{rule}");
        let moves = "[moves_to(g(n), 1) for n in [9, 70]]";
        assert_eq!(rig.run(moves).0, under("plain", &format!("{rule}{moves}")), "{rule}");
    }
    assert!(3 * proved >= count, "{proved}");
}

#[test]
fn a_period_is_proved_for_each_shape_of_rule() {
    for (rule, item) in [
        ("game e(n) { move o(i) + e(n - 2 - i) for i in 0..n - 2 }\ngame o(n) { move e(n - 1) if n > 0 }", "e(n)"),
        ("game g(n) { move g(n - k) for k in [2, 5] if n > 0 }", "g(n)"),
        ("game ring(n) { move kayles(n - k) for k in 1..2 }", "ring(n)"),
        ("game g(n, last) { move g(n - k, k) for k in 1..3 if k <= n and k != last }", "g(n, 0)"),
        ("", "wythoff(2, n)"),
        ("", "wins(misere(kayles(n)))"),
        ("", "sg(misere(subtraction(n, [2, 5])))"),
    ] {
        let of = |range: &str| format!("{rule}\nperiod({item} for n in {range})");
        let seen = under("plain", &of(if item.contains("misere(k") { "0..22" } else { "0..260" }));
        let proved = under("", &of("0.."));
        assert!(proved.ends_with("proved: true}\n"), "{item}: {proved}");
        assert!(item.contains("misere(k") || proved == seen.replace("false", "true"), "{item}: {proved} {seen}");
    }
}

#[test]
fn a_rule_that_changes_past_the_table_gets_no_period() {
    for change in [
        "move g(n - 3) if n == 10 ** 9",
        "move g(n - 3) if n > 10 ** 9",
        "move g(n / 2) if n > 10 ** 9",
        "move h(10 ** 9) if n == 6",
        "move h(i) + h(n - i) for i in 10 ** 9..n",
    ] {
        let rule = format!(
            "game g(n) {{ move g(n - k) for k in 1..min(n, 2); {change} }}\ngame h(n) {{ move 0 if n == 1 }}\n"
        );
        let found = under("+law", &format!("{rule}explain(law(g(n) for n in 0..))"));
        assert!(found.starts_with("No law was proved"), "{change}: {found}");
    }
}

#[test]
fn a_wide_stretch_of_takes_has_its_formula() {
    for moves in ["g(n - k) for k in 1500..min(n, 4100)", "g(left) for left in max(0, n - 4100)..n - 1500"] {
        let code = format!(
            "game g(n) {{ move {moves} }}\n[sg(g(n)) for n in 0..12000 by 7]\n\
             [moves_to(g(n), value) for n in [4200, 5700, 11300], value in 0..4]"
        );
        assert!(under("+recognition", &code) == under("-recognition", &code), "{moves}");
    }
    let huge = "game g(n) { move g(n - k) for k in 10 ** 12..min(n, 3 * 10 ** 15) }\n\
                period(wins(g(n)) for n in 0..).period\nbest_move(g(3001 * 10 ** 12 + 2 * 10 ** 15))";
    assert_eq!(under("", huge), "3001000000000000\ng(3001999999999999)\n");
}

#[test]
fn totals_follow_a_period_that_a_theorem_has_proved() {
    // The octal game 0.165 has period 1,550 from heap 5,181.
    let lost = |range: &str| format!("count(n for n in {range} if sg(octal(n, \"0.165\")) == 1)");
    let code = format!("{} * 10 ** 15 == {}", lost("6000..<7550"), lost("6000..<6000 + 1550 * 10 ** 15"));
    assert_eq!(under("", &code), "true\n");
    let of_each = "[sum(sg(lasker(n)) + int(wins(bash(n, 3))) for n in 0..top) for top in [5, 90]]";
    assert_eq!(under("+law", of_each), under("plain", of_each));
}

#[test]
fn the_heap_is_never_confused_with_another_large_number() {
    let masked = "game g(k, xs) { move 0 if xs[0] % 2 == 1 and k > 5; move g(k, [0]) if xs[0] == 3 }\n\
                  period(g(n, [2 ** 64 - 1]) for n in 0..)";
    assert_eq!(under("", masked), "{preperiod: 6, period: 1, saltus: 0, proved: false}\n");
    let late = "game g(n, last) { move g(n - k, k) for k in [1, 2, 5] if k <= n and k != last }\n\
                period(g(n, 0) for n in 2 ** 64 - 2..)";
    assert_eq!(under("", late), "{preperiod: 0, period: 3, saltus: 0, proved: true}\n");
}

#[test]
fn a_law_with_many_states_takes_no_answer_away() {
    for moves in
        ["g(n - k) for k in 3000..5000", "g(n - 2 * k) for k in 100..250; move g(n - 2 * k - 1) for k in 100..249"]
    {
        let rule = format!("game g(n) where n >= 0 {{ move {moves} }}\n");
        let queries = "(best_move(g(20_400)), len(winning_moves(g(70_001))))";
        let code = format!("{rule}assert count(n for n in 0..10 ** 12 if wins(g(n))) > 0\n{queries}");
        assert_eq!(under("", &code), under("-law", &(rule + queries)), "{moves}");
    }
}
