//! Places where two features meet, each with its right answer on every road. Those that need only a file are in
//! `tests/programs/meetings`.

mod support;

use grundy::Rig;
use support::{folder_with, run, run_in};

const PLANS: [&str; 8] = [
    "plain",
    "",
    "+quotient",
    "+native,+scripts",
    "+pruning,bounds",
    "+kernel,-machine-code",
    "+sweep,bounds",
    "+threads,pause=100",
];

/// `library` is used for its definitions, so its `let`s are lazy. The input counts from 1.
fn prints(library: &str, code: &str, expected: &str) {
    let folder = folder_with(&[("library.game", library.as_bytes())]);
    let code = format!("use {:?}\n{code}", folder.path().join("library.game"));
    let input: String = (1..6000).map(|number| format!("{number} ")).collect();
    for plan in PLANS {
        let (printed, error) = Rig::new(plan, 2, &input).run(&code);
        assert_eq!((printed.trim_end(), error.map(|error| error.to_string())), (expected, None), "{plan}: {code}");
    }
}

#[test]
fn a_let_that_is_checked_again_calls_the_new_function() {
    for plan in PLANS {
        let mut rig = Rig::new(plan, 2, "");
        rig.enter("game g(n, s) where n >= 0 { move g(n - k, s) for k in s }\nfn f(m) = m");
        assert_eq!(rig.enter("let xs = [sg(g(10, [1, m])) + f(m) for m in 2..4]\nxs").0, "[3, 3, 4]\n");
        rig.enter("fn f(m) = 100 * m");
        assert_eq!(rig.enter("xs").0, "[201, 300, 400]\n", "{plan}");
    }
}

#[test]
fn a_lazy_let_reads_its_input_once() {
    prints("let n = read_int()", "print(sum(read_int() + n for _ in 1..5000))", "12517499");
    // It is first needed when the loop has long been compiled.
    let late =
        "var total = 0\nfor i in 1..5000 { total += read_int() + (if i == 4000 then n else 0) }\nprint(total, n)";
    prints("let n = read_int()", late, "12507501 4001");
}

#[test]
fn a_lazy_let_prints_once_and_in_its_turn() {
    let library =
        "fn noisy() { print(\"now\"); return 1 }\nlet c = noisy()\ngame g(n, k) where n >= 0 { move g(n - k, k) }";
    prints(library, "for k in 1..3 { print(k); print(sg(g(3000, k)) + c) }", "1\nnow\n1\n2\n1\n3\n1");
}

#[test]
fn a_search_that_stops_early_still_reads_a_lazy_let() {
    let library = "let c = read_int()\ngame g(n) where n >= 0 { move 0; move g(n - 1) if n > 5 or c > 0 }";
    prints(library, "print(wins(g(9)), read_int(), c)", "true 2 1");
}

#[test]
fn a_sweep_does_not_read_a_let_that_play_never_needs() {
    let library = "let c = read_int()\ngame g(n) where n >= 0 { move g(n - 2); move g(n - c) if n % 2 == 1 }";
    prints(library, "print(sg(g(200)), read_int(), c)", "0 1 2");
}

#[test]
fn a_rule_is_recognised_through_a_lazy_let_that_asks_a_query() {
    let rules = "let c = sg(nim(3))\ngame g(n) where n >= 0 { move g(n - k) for k in 1..n if k != c }";
    let folder = folder_with(&[("a.game", rules.as_bytes())]);
    let run = run_in(folder.path(), &["eval", "-f", "a.game", "wins(g(10 ** 100))", "--time-limit", "20"], b"");
    assert_eq!(run.output, "true\n", "{run:?}");
}

#[test]
fn a_cycle_in_a_game_that_is_asked_about_is_not_the_askers() {
    let rules = "game h(k) { move h(k) if k == 1; move 0 if k == 2; move h(2) if k == 2 }\n\
                 game g(n) where n >= 0 { move g(n - 1); move g(n - 2) if wins(h(int(n == 3))) }";
    prints(rules, "print(steps(g(3000)), genus(g(40)).tame, best_move(g(31) + g(2)))", "3000 true g(30) + g(2)");
}

#[test]
fn an_endless_generator_keeps_the_variables_as_they_were() {
    prints(
        "",
        "var m = 5\nvar xs = (sum(m for _ in 1..n) for n in 2..)\nm = 9\nxs = (x + m for x in xs)\nm = 0\nfirst(xs)",
        "19",
    );
    prints("", "var m = 1\nlet xs = (n * m for n in 3..10 ** 18)\nm = 2\nfirst(xs)", "3");
}

#[test]
fn only_a_steady_drift_is_called_endless() {
    for (rule, status) in
        [("move g(n - m, m)", 2), ("move g(n + k, m) for k in [0, 2]", 2), ("move g(n + m - 3, m)", 0)]
    {
        let run = run(&["eval", &format!("game g(n, m) {{ {rule} }}\noutcome(g(0, 3))")]);
        assert_eq!((run.status, run.errors.contains("never ends")), (status, status == 2), "{run:?}");
    }
}

#[test]
fn shared_rows_stay_shared_on_their_way_into_and_out_of_compiled_code() {
    for (code, expected) in [
        ("fn f(k, n) = if k == 0 then [[0] * n] * n else f(k - 1, n)\nlen(f(5000, 100_000))", "100000\n"),
        ("let xs = [[[1]] * 100_000] * 100_000\nsum(len(xs[i]) for i in 0..9999)", "1000000000\n"),
        ("let xs = [\"a\" * 100_000] * 100_000\nsum(len(xs[i]) for i in 0..9999)", "1000000000\n"),
    ] {
        let run = run(&["eval", code, "--memory-limit", "256M", "--time-limit", "20"]);
        assert_eq!(run.output, expected, "{run:?}");
    }
}

#[test]
fn a_deeply_nested_every_ends_with_a_limit() {
    let code = "var x = nim(1)\nfor _ in 1..1_000_000 { x = every([x]) }\nwins(x)";
    let run = run(&["eval", code, "--memory-limit", "256M", "--stats"]);
    assert_eq!(run.status, 3, "{run:?}");
}

#[test]
fn a_misere_move_may_lead_outside_the_quotient() {
    let rules = "game g(n) { move nim(k) for k in [0, 1, 5] if n > 0 }";
    prints(rules, "print(winning_moves(misere(g(1) + nim(1))))", "[misere(nim(0) + nim(1))]");
}

#[test]
fn a_worker_does_not_skip_a_let_that_reads_input() {
    let library = "let x = read_int()\ngame g(n, k) { move g(n - 1, k) if n > 0; move nim(x) if k == 12 and n == 1 }";
    prints(library, "print(sum(int(wins(g(4000, k))) for k in 1..12), read_int())", "0 2");
}

#[test]
fn a_costly_let_that_play_never_needs_is_not_waited_for() {
    let helper = "game h(n, k) { move h(n - j, k) for j in 1..k if j * j <= n and n % 7 != j }";
    for costly in ["primes(10 ** 9)", "[sg(h(10 ** 6, k)) for k in 1..10000]"] {
        let rules =
            format!("{helper}\nlet xs = {costly}\ngame g(n) {{ move g(n - 1) if n > 0; move g(xs[0]) if n > 1000 }}");
        let folder = folder_with(&[("a.game", rules.as_bytes())]);
        let limits = ["--threads", "2", "--time-limit", "20", "--memory-limit", "8G"];
        let run = run_in(folder.path(), &[&["eval", "-f", "a.game", "sg(g(5))"], &limits[..]].concat(), b"");
        assert_eq!(run.output, "1\n", "{run:?}");
    }
}

#[test]
fn a_period_is_proved_however_slow_a_let_is() {
    let library =
        "let m = count(k for k in 1..2100000 if k % 700000 == 0)\ngame g(n) { move g(n - k) for k in 1..m if k <= n }";
    let folder = folder_with(&[("a.game", library.as_bytes())]);
    let run = run_in(folder.path(), &["eval", "--plain", "-f", "a.game", "period(g(n) for n in 0..).proved"], b"");
    assert_eq!(run.output, "true\n", "{run:?}");
}

#[test]
fn a_hot_loop_stores_a_lazy_list_as_the_interpreter_does() {
    let late = "var h = 0\nfor i in 0..3000 { if i == 2999 { h = moves(nim(2)) } }\nh[0] = 0\nprint(h)";
    prints("", late, "[0, nim(1)]");
    prints("", "var h = (x for x in 0..)\nfor i in 0..3000 { h = (x + i for x in 0..) }\nprint(first(h))", "3000");
}

#[test]
fn the_best_move_sees_a_cycle_that_a_sieve_would_pass_by() {
    let rules = "game g(a, b) {\nmove g(a, b) if a == 1 and b == 0\nmove g(a - k, b) for k in 1..a\n\
                 move g(a, b - k) for k in 1..b\nmove g(a - k, b - k) for k in 1..a if k <= b\n}";
    prints(rules, "print(wins(g(0, 300)), best_move(g(2, 2)), best_move(g(7, 7)))", "true g(0, 0) g(0, 0)");
}

#[test]
fn the_best_move_sees_a_cycle_that_a_pruned_search_passes_by() {
    let rules = "game g(xs) {\nsame g(sorted(xs))\nlet n = xs[0]\nmove g([n - k]) for k in 1..3 if n - k >= 100\n\
                 move g([b]) for (a, b) in [(20, 10), (20, 0), (10, 9), (9, 8), (9, 0), (8, 7), (7, 8)] if a == n\n}";
    prints(rules, "print(wins(g([5000])), best_move(g([20])))", "false g([0])");
}
#[test]
#[allow(clippy::disallowed_methods)]
fn a_session_with_an_endless_var_is_saved_without_it() {
    let folder = folder_with(&[]);
    let typed = b"var xs = (x for x in 0..)\nvar n = 3\n:save s.game\n";
    assert_eq!(run_in(folder.path(), &["repl", "--time-limit", "20"], typed).status, 0);
    let saved = std::fs::read_to_string(folder.path().join("s.game")).unwrap();
    assert_eq!(saved, "# `xs` is left out: it holds an endless list\n\nvar n = 3\n");
}

#[test]
fn a_rule_whose_types_widen_as_it_is_compiled() {
    let rules = "fn picked(xs, n) = [x / d for x in xs[0..2], d in divisors(abs(n) % 30 + 1) if d != x]\n\
                 game g(n, m) where min(n, m) >= 0 {\nmove g(n - 1, m)\n\
                 var lists = [picked([], 1), [0, -3, 200, 7, 4][0..<(m % 4)]]\nmove g(n, m - 1) if len(lists[1]) > 0\n}";
    prints(rules, "print([sg(g(5, m)) for m in 0..4])", "[1, 0, 1, 0, 1]");
}

#[test]
fn a_loop_that_fails_in_a_search_keeps_what_it_has_read() {
    for plan in PLANS {
        let mut rig = Rig::new(plan, 2, "3 2 0 7");
        rig.enter("game g(n) { move nim(6 / n) }");
        assert!(rig.enter("for _ in 1..3 { let value = sg(g(read_int())) }").1.is_some(), "{plan}");
        assert_eq!(rig.enter("read_int()").0, "7\n", "{plan}");
    }
}

#[test]
fn a_rule_with_cycles_may_ask_about_its_own_smaller_positions() {
    // Every position can stay where it is, so one is won only by its move to the end.
    let rules = "game g(n) where n >= 0 {\nmove g(n)\nmove 0 if n % 2 == 0\nmove g(n - 3)\n\
                 move g(n - 2) if n > 2 and wins(g(n - 3))\n}";
    prints(rules, "print(outcome(g(99)), outcome(g(98)))", "D N");
}

#[test]
fn a_proof_does_not_depend_on_the_primes_that_are_at_hand() {
    let rule = "game g(n) { move g(n - p) for p in primes(13_000_000)[0..2] if p <= n }";
    prints(rule, "print(sg(g(3)), period(g(n) for n in 0..30).proved)", "1 true");
}

#[test]
fn a_let_that_is_only_tried_does_not_wait_for_a_period() {
    let rules = "let big = sum(k * k % 7 for k in 1..10 ** 11)\n\
                 game h(n) { move h(n - k) for k in [1, 2] if k <= n; move h(n - big) if n > 1000 }\n\
                 let p = period(h(n) for n in 0..30).period\n\
                 game g(n) { move g(n - 1) if n > 0; move g(n - p) if n > 1000 }";
    prints(rules, "sg(g(5))", "1");
}

#[test]
fn a_rule_with_cycles_may_ask_for_the_best_move_of_a_sum_with_cycles() {
    let rules = "game c(n) { move c(1 - n) if n < 2; move 0 if n == 0 }\n\
                 game g(n) { move g((n + 1) % 30) if best_move(c(0) + c(n % 3)) != c(7) }";
    prints(rules, "print(outcome(g(0)))", "D");
}

#[test]
fn a_move_to_a_heap_is_worth_its_length_and_not_its_size() {
    let rule = "game g(n) where n >= 0 { move nim(n % 4); move g(n - 1) }\n";
    prints("", &format!("{rule}print([remoteness(g(n)) for n in 0..4], steps(g(3000)))"), "[1, 2, 3, 4, 1] 3");
}

#[test]
fn an_open_range_that_passes_64_bits_repeats_no_round() {
    let outer = "var n = 0\nfor i in 0.. by 10 ** 15 { n += 1; print(n) if n % 4000 == 0; break if n == 10000 }\nn";
    prints("", outer, "4000\n8000\n10000");
    let inner = "var n = 0\nfor r in 0..<2000 { for i in r * 10 ** 15.. by 2 * 10 ** 18 { n += 1; break if i > 8 * 10 ** 18 } }\nn";
    prints("", inner, "10001");
}

#[test]
fn a_value_of_many_words_is_looked_for_whole() {
    let rows =
        format!("let rows = [({}) for k in 0..<3]\nvar seen = set(zip(rows, rows, rows, rows))", ["k"; 24].join(", "));
    let count = "hits += count(1 for row in zip(rows[r % 2..], rows, rows, rows) if row in seen)";
    prints("", &format!("{rows}\nvar hits = 0\nfor r in 0..<400 {{ {count}; seen -= set([none]) }}\nhits"), "600");
}

#[test]
fn a_long_part_of_a_string_is_not_found_across_characters() {
    // As words, U+6100 holds the bytes of "a" one place later.
    let code =
        "sum(len(split(chr(0x6100) * 30 + \"a\" * k, \"a\" * 20)) + int(\"a\" * 21 in \"a\" * k) for k in 0..45)";
    prints("", code, "103");
}
