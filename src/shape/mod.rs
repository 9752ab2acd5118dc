//! A rule's normal form: families of moves, affine in the arguments, with their guards.
//!
//! The rule is run on symbols. Anything that is not understood exactly gives no form at all, so a form lists the
//! rule's moves at every position, however distant.

mod affine;
mod statements;
mod terms;

use crate::check::tree::Variable;
use crate::interpret::Interpreter;
use crate::value::{GameId, Value};
pub(crate) use affine::{Affine, Guard};
use terms::Term;

/// The symbols are the varying arguments in order, and then a family's own counter.
pub(crate) struct Form {
    pub arguments: usize,
    /// The positions that exist are those where all of these are at least 0.
    pub domain: Vec<Affine>,
    /// In the rule's order, except that those of one round take turns as the counter rises.
    pub families: Vec<Family>,
}

/// One move for each value of the counter that passes the guards, or just one if there is no counter.
#[derive(Clone)]
pub(crate) struct Family {
    pub has_counter: bool,
    /// Shared by the families of one loop.
    pub round: usize,
    /// They include that each part exists.
    pub guards: Vec<Guard>,
    /// The varying arguments of each part of the sum that the move leads to.
    pub parts: Vec<Vec<Affine>>,
}

/// The ways that control can reach a point: any one of these lists of guards holds.
type Paths = Vec<Vec<Guard>>;

type Bindings = hashbrown::HashMap<Variable, Term>;

const MOST_ARGUMENTS: usize = 3;
const ALLOWANCE: u64 = 200_000;

struct Reader<'a> {
    interpreter: Interpreter<'a>,
    game: GameId,
    fixed: &'a [Option<Value>],
    arguments: usize,
    families: Vec<Family>,
    rounds: usize,
    in_counted_loop: bool,
    moving: bool,
    /// How many calls, conditions and loops enclose this point.
    depth: usize,
}

/// The form of the game's positions that have these fixed arguments, and integers for the others.
pub(crate) fn form(interpreter: Interpreter, game: GameId, fixed: &[Option<Value>]) -> Option<Form> {
    let arguments = Some(fixed.iter().filter(|value| value.is_none()).count())
        .filter(|count| (1..=MOST_ARGUMENTS).contains(count))?;
    let interpreter = Interpreter { accelerator: None, ..interpreter };
    let mut reader = Reader {
        interpreter,
        game,
        fixed,
        arguments,
        families: Vec::new(),
        rounds: 0,
        in_counted_loop: false,
        moving: false,
        depth: 0,
    };
    let mut symbols = (0..).map(|symbol| Term::Linear(Affine::symbol(symbol)));
    let terms: Vec<Term> =
        fixed.iter().filter_map(|value| value.clone().map(Term::Known).or_else(|| symbols.next())).collect();
    let read = || {
        let domain = reader.existence(&terms)?;
        reader.block(&interpreter.program.game(game).body, &mut bindings(&terms), vec![Vec::new()])?;
        Some(Form { arguments, domain, families: reader.families })
    };
    interpreter.budget.unpaused(|| interpreter.budget.within(ALLOWANCE, || Ok(read()))).ok()??
}

fn bindings(arguments: &[Term]) -> Bindings {
    arguments.iter().cloned().enumerate().map(|(slot, term)| (Variable::Local(slot), term)).collect()
}
