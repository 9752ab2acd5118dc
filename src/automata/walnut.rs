//! Formulas and automata as a folder of input for Walnut, a theorem prover that shares no code with this one.

use std::collections::BTreeSet;
use std::fmt::Write;

use dashu_int::IBig;
use dashu_int::ops::Abs;

use super::formula::Node;
use super::{Automaton, Formula, Linear, Space, Var};
use crate::diagnostic::{Diagnostic, Result};

/// A shared part of a formula is written out at each use.
const LONGEST_COMMAND: usize = 1 << 18;
/// Walnut's numbers have 32 bits. A larger one is given by its digits.
const LARGEST_NUMBER: u32 = 1 << 30;

/// Paths within a folder, each with its content.
pub(crate) type Folder = Vec<(String, String)>;

pub(crate) struct Script<'a> {
    space: Space<'a>,
    base: String,
    commands: String,
    files: Folder,
    /// The names of the relations that `Formula::holds` numbers.
    relations: Vec<String>,
    patterns: usize,
}

/// A formula's text, and its free variables by name.
type Written = (String, BTreeSet<String>);

fn name(variable: Var) -> String {
    format!("x{variable}")
}

impl<'a> Script<'a> {
    pub fn new(space: Space<'a>) -> Result<Self> {
        let (base, commands) = match space.numeration.recurrence() {
            [base] => (base.to_string(), String::new()),
            [1, 1] => ("fibonacci".to_owned(), "ost fibonacci [0 2] [1];\n".to_owned()),
            [quotient, 1] => (format!("ostrowski{quotient}"), format!("ost ostrowski{quotient} [0] [{quotient}];\n")),
            _ => ("places".to_owned(), String::new()),
        };
        let base = format!("msd_{base}");
        let mut script = Self { space, base, commands, files: Vec::new(), relations: Vec::new(), patterns: 0 };
        if space.numeration.order() > 1 && script.commands.is_empty() {
            script.give_adder()?;
        }
        Ok(script)
    }

    /// Walnut cannot build this adder, but it can check it by induction: the order of the numbers is that of their digits.
    fn give_adder(&mut self) -> Result<()> {
        let digits: Vec<String> = (0..self.space.numeration.radix()).map(|digit| digit.to_string()).collect();
        let alphabet = format!("{{{}}}", digits.join(", "));
        let adder = self.space.linear(&(&(&Linear::of(0) + &Linear::of(1)) - &Linear::of(2)), true)?;
        for (ending, automaton) in [("", self.space.all([0])?), ("_addition", adder)] {
            self.files.push((format!("Custom Bases/{}{ending}.txt", self.base), table(&automaton, &alphabet)));
        }
        for command in [
            ("def next", "x<y & ~(E z x<z & z<y)"),
            ("eval adding_zero", "A x,z (x+0=z <=> x=z)"),
            ("def one_more", "E u,v $next(u,y) & $next(v,z) & x+u=v"),
            ("eval adding_one_more", "A x,y,z (y>0 => (x+y=z <=> $one_more(x,y,z)))"),
        ] {
            self.command(command.0, command.1);
        }
        Ok(())
    }

    fn command(&mut self, head: &str, text: &str) {
        let _ = writeln!(self.commands, "{head} \"?{} {text}\";", self.base);
    }

    /// Gives the number of the relation. It must have a track.
    pub fn give(&mut self, title: &str, automaton: &Automaton) -> usize {
        self.files.push((format!("Automata Library/{title}.txt"), table(automaton, &self.base)));
        self.relations.push(title.to_owned());
        self.relations.len() - 1
    }

    /// The same formula, by a name.
    pub fn define(&mut self, title: &str, formula: &Formula) -> Result<Formula> {
        let (text, free) = self.written(formula)?;
        if free.is_empty() {
            return Ok(formula.clone());
        }
        self.command(&format!("def {title}"), &text);
        self.relations.push(title.to_owned());
        // Walnut sorts the arguments by name, as the set does.
        let variables = free.iter().filter_map(|name| name[1..].parse().ok()).collect();
        Ok(Formula::holds(self.relations.len() - 1, variables))
    }

    /// Has Walnut print TRUE if the formula has no solution.
    pub fn deny(&mut self, title: &str, formula: &Formula) -> Result<()> {
        if formula.as_truth() != Some(false) {
            let (text, free) = self.written(formula)?;
            self.command(&format!("eval {title}"), &format!("~{}", for_some(free, text)));
        }
        Ok(())
    }

    pub fn finish(mut self) -> Folder {
        self.files.push(("Command Files/proof.txt".to_owned(), self.commands + "exit;\n"));
        // Walnut writes into these, and does not make them.
        self.files.extend(
            ["Automata Library", "Custom Bases", "Result"].map(|name| (format!("{name}/.keep"), String::new())),
        );
        self.files
    }

    fn written(&mut self, formula: &Formula) -> Result<Written> {
        self.space.budget.check_stack()?;
        let call = |relation: &str, variables: &[Var]| {
            let names: Vec<String> = variables.iter().copied().map(name).collect();
            (format!("${relation}({})", names.join(",")), names.into_iter().collect())
        };
        let (text, free) = match formula.node() {
            Node::Truth(truth) => (format!("(0={})", u8::from(!truth)), BTreeSet::new()),
            Node::Linear { linear, is_equation } => self.comparison(linear, if *is_equation { "=" } else { "<=" }),
            Node::Bitwise(function, variables) => {
                let columns = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(a, b)| format!("[{a},{b},{}]", function(a, b)));
                call(&self.pattern(3, &format!("({})*", columns.join("|"))), variables)
            }
            Node::Power(variable, zeros) => {
                call(&self.pattern(1, &format!("0*1({})*", "0".repeat(*zeros as usize))), &[*variable])
            }
            Node::Holds(relation, variables) => call(&self.relations[*relation], variables),
            Node::Not(inner) => self.written(inner).map(|(text, free)| (format!("(~{text})"), free))?,
            node @ (Node::And(left, right) | Node::Or(left, right)) => {
                let ((left, ours), (right, theirs)) = (self.written(left)?, self.written(right)?);
                (format!("({left} {} {right})", if matches!(node, Node::And(..)) { '&' } else { '|' }), &ours | &theirs)
            }
            Node::Exists(variables, inner) => {
                let (text, free) = self.written(inner)?;
                let bound = variables.iter().copied().map(name).collect();
                (for_some(&free & &bound, text), &free - &bound)
            }
        };
        match text.len() {
            ..LONGEST_COMMAND => Ok((text, free)),
            _ => Err(Diagnostic::limit("the rule's formulas are too long to write out")),
        }
    }

    /// Walnut has no negative numbers, so each term goes on the side where it is positive.
    fn comparison(&mut self, linear: &Linear, sign: &str) -> Written {
        let size = linear.constant.clone().abs();
        let is_large = size > LARGEST_NUMBER.into();
        let side = |sign: IBig| {
            let terms = linear.slopes.iter().filter(|(_, slope)| slope.signum() == sign).map(|(variable, slope)| {
                if *slope == sign { name(*variable) } else { format!("{}*{}", slope * &sign, name(*variable)) }
            });
            let constant = if is_large { "c".to_owned() } else { size.to_string() };
            let terms: Vec<String> = terms.chain((linear.constant.signum() == sign).then_some(constant)).collect();
            if terms.is_empty() { "0".to_owned() } else { terms.join("+") }
        };
        let mut text = format!("({}{sign}{})", side(IBig::ONE), side(IBig::NEG_ONE));
        if is_large {
            let digits: String = self.space.numeration.digits(&size).iter().map(u8::to_string).collect();
            text = format!("(E c ${}(c) & {text})", self.pattern(1, &format!("0*{digits}")));
        }
        (text, linear.slopes.keys().copied().map(name).collect())
    }

    /// The name of a relation that a regular expression gives.
    fn pattern(&mut self, tracks: usize, expression: &str) -> String {
        self.patterns += 1;
        let bases = vec![&self.base[..]; tracks].join(" ");
        let _ = writeln!(self.commands, "reg digits{} {bases} \"{expression}\";", self.patterns);
        format!("digits{}", self.patterns)
    }
}

fn for_some(variables: BTreeSet<String>, text: String) -> String {
    if variables.is_empty() { text } else { format!("(E {} {text})", Vec::from_iter(variables).join(",")) }
}

/// Walnut's format: the tracks' alphabets, and then each state with its output and its transitions.
fn table(automaton: &Automaton, alphabet: &str) -> String {
    let mut text = vec![alphabet; automaton.tracks.len()].join(" ") + "\n";
    for state in 0..automaton.accepts.len() as u32 {
        let _ = writeln!(text, "\n{state} {}", u8::from(automaton.is_accepting(state)));
        for (symbol, to) in automaton.row(state).iter().enumerate().filter(|(_, to)| **to != automaton.dead) {
            let digits = (0..automaton.tracks.len()).map(|index| format!("{} ", automaton.digit(symbol, index)));
            let _ = writeln!(text, "{}-> {to}", digits.collect::<String>());
        }
    }
    text
}
