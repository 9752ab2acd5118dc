//! The quantities that formulas are made of, each with its text in the language.

use std::rc::Rc;

use super::Point;

type Function<T> = Rc<dyn Fn(T) -> Option<i128>>;

#[derive(Clone)]
pub(super) struct Feature {
    pub text: String,
    /// How much there is to it. The simplest formula is the one with the least.
    pub cost: usize,
    /// `None` where the text would be an error.
    pub at: Function<Point>,
}

impl Feature {
    /// The text, fit to stand beside any operator.
    pub fn enclosed(&self) -> String {
        let mut depth = 0;
        let is_bare_space = |one: char| {
            depth += i32::from(matches!(one, '(' | '[')) - i32::from(matches!(one, ')' | ']'));
            one == ' ' && depth == 0
        };
        if self.text.contains(is_bare_space) { format!("({})", self.text) } else { self.text.clone() }
    }

    /// In a template, `#` is the operand in brackets if it needs them, and `@` is the operand as it is.
    pub fn through(&self, template: &str, cost: usize, function: impl Fn(i128) -> Option<i128> + 'static) -> Feature {
        let inner = Rc::clone(&self.at);
        let text = template.replace('#', &self.enclosed()).replace('@', &self.text);
        Feature { text, cost: self.cost + cost, at: Rc::new(move |point| function(inner(point)?)) }
    }

    /// In a template, `{a}` and `{b}` are the two operands.
    pub fn with(
        &self,
        template: &str,
        other: &Feature,
        function: impl Fn(i128, i128) -> Option<i128> + 'static,
    ) -> Feature {
        let a = Rc::clone(&self.at);
        let b = Rc::clone(&other.at);
        let text = template.replace("{a}", &self.enclosed()).replace("{b}", &other.enclosed());
        Feature { text, cost: self.cost + other.cost + 1, at: Rc::new(move |point| function(a(point)?, b(point)?)) }
    }
}

pub(super) fn variables(names: &[String]) -> Vec<Feature> {
    names
        .iter()
        .enumerate()
        .map(|(index, name)| Feature {
            text: name.clone(),
            cost: 1,
            at: Rc::new(move |point: Point| Some(point[index])),
        })
        .collect()
}

type Binary = fn(i128, i128) -> Option<i128>;
type Unary = fn(i128) -> Option<i128>;

const PAIRINGS: [(&str, Binary); 11] = [
    ("{a} xor {b}", |a, b| Some(a ^ b)),
    ("{a} + {b}", |a, b| Some(a + b)),
    ("abs({a} - {b})", |a, b| Some((a - b).abs())),
    ("min({a}, {b})", |a, b| Some(a.min(b))),
    ("max({a}, {b})", |a, b| Some(a.max(b))),
    ("gcd({a}, {b})", |a, b| Some(gcd(a.abs(), b.abs()))),
    ("{a} & {b}", |a, b| Some(a & b)),
    ("{a} | {b}", |a, b| Some(a | b)),
    ("{a} % ({b} + 1)", |a, b| (b >= 0).then(|| a.rem_euclid(b + 1))),
    ("{b} % ({a} + 1)", |a, b| (a >= 0).then(|| b.rem_euclid(a + 1))),
    ("{a} / {b}", |a, b| (b > 0).then(|| a.div_euclid(b))),
];

const SHAPES: [(&str, usize, Unary); 13] = [
    ("popcount(@)", 2, |n| (n >= 0).then(|| n.count_ones().into())),
    ("popcount(@) % 2", 3, |n| (n >= 0).then(|| (n.count_ones() % 2).into())),
    ("bit_length(@)", 2, |n| Some((128 - n.abs().leading_zeros()).into())),
    ("# & -#", 3, |n| Some(n & -n)),
    ("bit_length(# & -#)", 4, |n| Some((128 - (n & -n).leading_zeros()).into())),
    ("isqrt(@)", 2, i128::checked_isqrt),
    ("(isqrt(8 * # + 1) - 1) / 2", 4, |n| Some(((8 * n + 1).checked_isqrt()? - 1).div_euclid(2))),
    ("(# + isqrt(5 * # ** 2)) / 2", 4, |n| Some((n + (5 * n * n).isqrt()).div_euclid(2))),
    ("(isqrt(5 * # ** 2) - #) / 2", 4, |n| Some(((5 * n * n).isqrt() - n).div_euclid(2))),
    ("isqrt(2 * # ** 2)", 4, |n| Some((2 * n * n).isqrt())),
    ("len(factors(@))", 3, |n| factors(n).map(|all| all.len() as i128)),
    ("len(set(factors(@)))", 4, |n| factors(n).map(|all| all.chunk_by(|a, b| a == b).count() as i128)),
    ("# * #", 2, |n| Some(n * n)),
];

/// Features that are true or false, as 1 or 0.
const TESTS: [(&str, &str, Unary); 4] = [
    ("# & # - 1 == 0", "# & # - 1 != 0", |n| Some((n & (n - 1) == 0).into())),
    ("isqrt(@) ** 2 == #", "isqrt(@) ** 2 != #", |n| Some((n.checked_isqrt()?.pow(2) == n).into())),
    ("is_prime(@)", "not is_prime(@)", |n| Some(factors(n.max(1))?.len().eq(&1).into())),
    // A number is one of Fibonacci's when five times its square is 4 away from a square (Gessel, 1972).
    (
        "5 * # ** 2 - isqrt(5 * # ** 2 + 4) ** 2 in [-4, 4]",
        "5 * # ** 2 - isqrt(5 * # ** 2 + 4) ** 2 not in [-4, 4]",
        |n| Some(((5 * n * n - (5 * n * n + 4).isqrt().pow(2)).abs() == 4).into()),
    ),
];

/// The variables, shifted by one or not, and their simplest combinations.
pub(super) fn bases(variables: &[Feature]) -> Vec<Feature> {
    let mut bases = variables.to_vec();
    for (index, a) in variables.iter().enumerate() {
        bases.extend([a.through("# + 1", 2, |n| Some(n + 1)), a.through("# - 1", 2, |n| Some(n - 1))]);
        bases.extend(
            variables[index + 1..]
                .iter()
                .flat_map(|b| PAIRINGS.map(|(template, function)| a.with(template, b, function))),
        );
    }
    if let [a, b, c] = variables {
        bases.extend(
            PAIRINGS[..2]
                .iter()
                .map(|(template, function)| a.with(template, b, *function).with(template, c, *function)),
        );
    }
    bases
}

/// The simplest first.
pub(super) fn numbers(bases: &[Feature]) -> Vec<Feature> {
    let mut features = bases.to_vec();
    for base in bases {
        features.extend(SHAPES.map(|(template, cost, function)| base.through(template, cost, function)));
        for divisor in 2..=12 {
            features.push(base.through(&format!("# % {divisor}"), 2, move |n| Some(n.rem_euclid(divisor))));
            features.push(base.through(&format!("# / {divisor}"), 2, move |n| Some(n.div_euclid(divisor))));
        }
    }
    features.sort_by_key(|feature| feature.cost);
    features
}

pub(super) fn tests(bases: &[Feature]) -> Vec<Feature> {
    let both = |base: &Feature, (holds, fails, test): (&str, &str, Unary)| {
        [base.through(holds, 4, test), base.through(fails, 4, move |n| Some(1 - test(n)?))]
    };
    bases.iter().flat_map(|base| TESTS.into_iter().flat_map(|test| both(base, test))).collect()
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn factors(number: i128) -> Option<Vec<u64>> {
    let mut rest = u64::try_from(number).ok().filter(|number| *number > 0)?;
    let mut factors = Vec::new();
    let mut divisor = 2;
    while divisor * divisor <= rest {
        if rest.is_multiple_of(divisor) {
            factors.push(divisor);
            rest /= divisor;
        } else {
            divisor += 1;
        }
    }
    if rest > 1 {
        factors.push(rest);
    }
    Some(factors)
}
