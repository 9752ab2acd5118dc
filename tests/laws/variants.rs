//! Seeded variants of the games that papers and contests vary, in several wordings.

use fastrand::Rng;

pub struct Variant {
    pub family: &'static str,
    /// It defines `g`.
    pub rule: String,
    pub heaps: usize,
    /// The position of the heaps `a`, `b`, ….
    pub position: String,
}

const NAMES: [&str; 4] = ["a", "b", "c", "d"];

impl Variant {
    pub fn names(&self) -> String {
        NAMES[..self.heaps].join(", ")
    }

    pub fn clauses(&self, range: &str) -> String {
        NAMES[..self.heaps].iter().map(|name| format!("{name} in {range}")).collect::<Vec<_>>().join(", ")
    }
}

/// `g` with some of its heaps changed.
fn with(heaps: usize, changes: &[(usize, String)]) -> String {
    let heap = |index: usize| changes.iter().find(|(at, _)| *at == index).map_or(NAMES[index], |(_, text)| text);
    format!("g({})", (0..heaps).map(heap).collect::<Vec<_>>().join(", "))
}

/// Takes any `k` from a heap that the condition allows, in one of six wordings.
fn take(rng: &mut Rng, heaps: usize, index: usize, condition: &str) -> String {
    let heap = NAMES[index];
    let next = with(heaps, &[(index, format!("{heap} - k"))]);
    match rng.u8(0..6) {
        0 => format!("move {next} for k in 1..{heap} if {condition}"),
        1 => format!("for left in 0..<{heap} {{ let k = {heap} - left; move {next} if {condition} }}"),
        2 => format!("for k in 1..{heap} + 9 {{ break if k > {heap}; continue if not ({condition}); move {next} }}"),
        3 => format!("move {next} for k in [k for k in 1..{heap} if {condition}]"),
        4 => format!("if true {{ var k = 1; while k <= {heap} {{ move {next} if {condition}; k += 1 }} }}"),
        _ => format!("move {next} for k in {heap}..1 by -1 if {condition}"),
    }
}

pub fn variant(seed: u64) -> Variant {
    let rng = &mut Rng::with_seed(seed);
    let small = rng.u8(2..5);
    let heaps = rng.usize(2..=4);
    let each = |rng: &mut Rng, heaps: usize, condition: &dyn Fn(usize) -> String| {
        (0..heaps).map(|index| take(rng, heaps, index, &condition(index))).collect::<Vec<_>>().join("\n")
    };
    let free = |_| "true".to_owned();
    let wythoff = |rng: &mut Rng, single: &str, both: &str| {
        each(rng, 2, &|_| single.to_owned()) + &format!("\nmove g(a - k, b - k) for k in 1..min(a, b) if {both}")
    };
    let (family, heaps, body) = match seed % 12 {
        0 => {
            let takes: Vec<u8> = (0..rng.u8(1..4)).map(|_| rng.u8(1..8)).collect();
            ("subtraction", 1, format!("move g(a - k) for k in {takes:?} if k <= a"))
        }
        1 => {
            let shrunk = rng.choice(["a / 2", "(a + 1) / 2", "a / 3", "a - a / 2", "a >> 2"]).unwrap();
            ("halving", 1, format!("move g(a - k) for k in 1..min(a, {})\nmove g({shrunk}) if a > 1", rng.u8(1..4)))
        }
        2 => ("slow Nim", heaps, each(rng, heaps, &|_| format!("k <= {small}"))),
        3 => {
            let above = |index: usize| {
                if index == 0 { free(0) } else { format!("{} - k >= {}", NAMES[index], NAMES[index - 1]) }
            };
            ("monotonic Nim", heaps, each(rng, heaps, &above))
        }
        4 => {
            let pair = |index: usize| {
                let (next, heaps) = ((index + 1) % heaps.max(3), heaps.max(3));
                let (x, y) = (NAMES[index], NAMES[next]);
                let target = with(heaps, &[(index, "j".into()), (next, "k".into())]);
                format!("move {target} for j in 0..{x}, k in 0..{y} if j + k < {x} + {y}")
            };
            ("circular Nim", heaps.max(3), (0..heaps.max(3)).map(pair).collect::<Vec<_>>().join("\n"))
        }
        5 => {
            let is_end = |index: usize| {
                let all_empty = |names: &[&str]| format!("{} == 0", [names, &["0"]].concat().join(" + "));
                format!("{} or {}", all_empty(&NAMES[..index]), all_empty(&NAMES[index + 1..heaps]))
            };
            ("end Nim", heaps, each(rng, heaps, &is_end))
        }
        6 => {
            let heaps = heaps.min(3);
            let pairs = (0..heaps).flat_map(|from| (0..heaps).filter(move |to| *to != from).map(move |to| (from, to)));
            let share = |(from, to): (usize, usize)| {
                let (x, y) = (NAMES[from], NAMES[to]);
                let target = with(heaps, &[(from, format!("{x} - k")), (to, format!("{y} + k"))]);
                format!("move {target} for k in 1..({x} - {y}) / 2")
            };
            ("sharing Nim", heaps, pairs.map(share).collect::<Vec<_>>().join("\n"))
        }
        7 => {
            let parities = ["true", "k % 2 == 1", "k % 2 == 0"];
            let [single, both] = [0, 1].map(|_| rng.choice(parities).unwrap());
            ("Wythoff with parities", 2, wythoff(rng, single, both))
        }
        8 => {
            let bound = format!("k <= {small}");
            let (single, both) = if rng.bool() { ("true", bound.as_str()) } else { (bound.as_str(), "true") };
            ("Wythoff with bounded takes", 2, wythoff(rng, single, both))
        }
        9 => (
            "Wythoff with one bounded heap",
            2,
            format!("return if a > {}\n{}", 2 * small, wythoff(rng, "true", "true")),
        ),
        10 => {
            let heaps = heaps.min(3);
            let is_free = |index: usize| format!("{} - k not in [{}]", NAMES[index], NAMES[..heaps].join(", "));
            ("Welter", heaps, each(rng, heaps, &is_free))
        }
        _ => {
            let third = ["", "\nmove g(a, b, k) for k in 0..<min(c, 3)"][usize::from(rng.bool())];
            let (cut, rest) = if third.is_empty() { ("", "") } else { (", min(k, c)", "return if c > 3\n") };
            let body =
                format!("{rest}move g(k, min(k, b){cut}) for k in 1..<a\nmove g(a, k{cut}) for k in 0..<b{third}");
            ("Chomp", 2 + usize::from(!third.is_empty()), body)
        }
    };
    let plain = with(heaps, &[]);
    let position = if rng.u8(0..3) == 0 { format!("misere({plain})") } else { plain.clone() };
    Variant { family, rule: format!("game {plain} {{\n{body}\n}}\n"), heaps, position }
}
