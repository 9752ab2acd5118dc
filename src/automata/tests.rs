//! Random formulas against brute force, in every numeration.

use dashu_int::IBig;
use fastrand::Rng;

use super::*;
use crate::budget::{Budget, Limits};

/// Each quantified variable is at most this, so that brute force can decide it.
const BOUND: i64 = 9;

type Test = Box<dyn Fn(&[i64]) -> bool>;

/// A formula on the first so many variables, and the same as a function.
fn random(rng: &mut Rng, variables: u32, depth: u32) -> (Formula, Test) {
    match if depth == 0 { 0 } else { rng.u32(0..5) } {
        0 => {
            let slopes: Vec<i64> = (0..variables).map(|_| rng.i64(-2..=3)).collect();
            let constant = if rng.bool() { rng.i64(-5..5) } else { rng.i64(-70..70) };
            let terms = slopes.iter().zip(0..).map(|(slope, variable)| Linear::of(variable).times(&(*slope).into()));
            let linear = terms.fold(Linear::number(constant), |sum, term| &sum + &term);
            let value = move |at: &[i64]| constant + slopes.iter().zip(at).map(|(slope, x)| slope * x).sum::<i64>();
            match rng.bool() {
                true => (Formula::equal(&linear, &Linear::default()), Box::new(move |at| value(at) == 0)),
                false => (Formula::at_most(&linear, &Linear::default()), Box::new(move |at| value(at) <= 0)),
            }
        }
        1 => {
            let (formula, test) = random(rng, variables, depth - 1);
            (formula.not(), Box::new(move |at| !test(at)))
        }
        2 if variables == 2 => {
            let (formula, test) = random(rng, 3, depth - 1);
            let bounded = formula.and(&Formula::at_most(&Linear::of(2), &Linear::number(BOUND)));
            (bounded.for_some(vec![2]), Box::new(move |at| (0..=BOUND).any(|z| test(&[at[0], at[1], z]))))
        }
        choice => {
            let [(left, ours), (right, theirs)] = [0, 1].map(|_| random(rng, variables, depth - 1));
            match choice {
                3 => (left.and(&right), Box::new(move |at| ours(at) && theirs(at))),
                _ => (left.or(&right), Box::new(move |at| ours(at) || theirs(at))),
            }
        }
    }
}

#[test]
fn formulas_accept_count_and_find_what_brute_force_does() {
    let budget = Budget::new(Limits::default());
    let mut rng = Rng::with_seed(1);
    for numeration in Numeration::ALL {
        let mut compiler = Compiler::new(Space { numeration, budget: &budget }, &[]);
        for _ in 0..if numeration.radix() <= 3 { 14 } else { 2 } {
            let (formula, test) = random(&mut rng, 2, if numeration.order() == 3 { 1 } else { 2 });
            let automaton = compiler.compile(&formula).unwrap();
            let points = || (0..30).flat_map(|x| (0..30).map(move |y| [x, y]));
            for [x, y] in points().step_by(7).chain([[1 << 40, 1 << 41], [3 << 40, 5]]) {
                assert_eq!(
                    automaton.holds(&[(0, x.into()), (1, y.into())], &budget).unwrap(),
                    test(&[x, y]),
                    "{numeration}"
                );
            }

            let below = |variable: Var| Formula::less(&Linear::of(variable), &Linear::of(5));
            let boxed = compiler.compile(&formula.and(&below(0)).and(&below(1))).unwrap();
            let side = [(5, IBig::from(30))];
            let solutions: Vec<[i64; 2]> = points().filter(|point| test(point)).collect();
            let least = solutions.first().map(|point| point.map(IBig::from).to_vec());
            assert_eq!(boxed.least(&side, &[0, 1], &budget).unwrap(), least, "{numeration}");
            let (count, sums) = boxed.totals(&side, &budget).unwrap();
            assert_eq!(count, solutions.len().into(), "{numeration}");
            assert_eq!(sums.get(1).cloned().unwrap_or_default(), solutions.iter().map(|[_, y]| y).sum::<i64>().into());
        }
    }
}

#[test]
fn the_well_formed_words_are_the_numbers_in_order() {
    for numeration in Numeration::ALL {
        let radix = numeration.radix();
        let words = (0..radix.pow(4)).map(|word| [3, 2, 1, 0].map(|place| (word / radix.pow(place) % radix) as u8));
        let is_number = |word: &[u8; 4]| {
            word.iter()
                .try_fold(0, |state, digit| numeration.after(state, *digit))
                .is_some_and(|state| numeration.may_end(state))
        };
        let numbers: Vec<[u8; 4]> = words.filter(is_number).collect();
        assert_eq!(numeration.places().nth(4), Some(numbers.len().into()), "{numeration}");
        for (number, word) in numbers.iter().enumerate() {
            assert!(word.ends_with(&numeration.digits(&number.into())) && numeration.value(word) == number.into());
        }
    }
}

#[test]
fn a_witness_may_be_longer_than_the_numbers_that_are_kept() {
    let budget = Budget::new(Limits::default());
    for numeration in &Numeration::ALL[..4] {
        let space = Space { numeration: *numeration, budget: &budget };
        let larger = Formula::equal(&Linear::of(1), &(&Linear::of(0).times(&9.into()) + &Linear::number(1000)));
        let automaton = Compiler::new(space, &[]).compile(&larger.for_some(vec![1])).unwrap();
        assert!(space.are_equal(&automaton, &space.truth(true).unwrap()).unwrap());
    }
}
