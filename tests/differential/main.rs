//! Random programs must print the same on every road. `PROGRAMS=100000 FIRST_SEED=0` makes it a long run.

mod generator;

use grundy::{Mode, Solver};

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |text| text.parse().unwrap())
}

#[test]
fn random_programs_agree_with_plain() {
    let (first, count) = (setting("FIRST_SEED", 0), setting("PROGRAMS", 600));
    let (mut answered, mut compiled, mut faults) = (0, 0, Vec::new());
    for seed in first..first + count {
        let program = generator::program(seed);
        let plain = Solver::new(Mode::Plain).run(&program);
        answered += u64::from(plain.is_ok());
        for mode in [Mode::Eager, Mode::Fast] {
            let mut solver = Solver::new(mode);
            let fast = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| solver.run(&program)));
            let fast = fast.unwrap_or_else(|_| panic!("seed {seed} panics:\n{program}"));
            compiled += u64::from(mode == Mode::Eager && solver.statistics().contains("native code,"));
            // A faster road may answer without visiting a position whose rule fails, so errors are compared only
            // where no game is involved.
            let agree = match (&plain, &fast) {
                (Ok(expected), Ok(found)) => expected == found,
                (Ok(_), Err(_)) => false,
                (Err(stop), _) if program.contains("game ") || stop.exit_status() == 3 => true,
                (Err(expected), found) => found.as_ref().is_err_and(|found| found.to_string() == expected.to_string()),
            };
            if !agree {
                faults.push((
                    program.len(),
                    format!("seed {seed}, {mode:?}:\n{program}\nplain: {plain:?}\nfast:  {fast:?}"),
                ));
            }
        }
    }
    println!("{answered} of {count} programs ran to their end, and {compiled} had a rule compiled");
    assert!(faults.is_empty(), "{} differences; the shortest is {}", faults.len(), faults.iter().min().unwrap().1);
    assert!(2 * answered > count && 4 * compiled > count, "the generator has stopped exercising the compiler");
}
