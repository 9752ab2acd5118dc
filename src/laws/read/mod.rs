//! Runs rules and statements on symbols.
//!
//! Every variable is a natural number. An integer is linear in the variables; one that is not, such as a minimum or a
//! quotient, gets a variable of its own, with a definition that goes into each comparison that mentions it.

mod builtins;
mod cases;
mod expressions;
mod loops;
mod numbers;
mod positions;
mod readings;
mod statements;
mod terms;

use std::rc::Rc;

use dashu_int::IBig;
use hashbrown::HashMap;
use indexmap::IndexSet;

use crate::automata::{Formula, Linear, Numeration, Var};
use crate::check::Node;
use crate::check::tree::{Stmt, Variable};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::interpret::{Frame, Interpreter, Withheld};
pub(crate) use positions::kinds_of;
pub(crate) use readings::{Reading, in_some_reading};
pub(crate) use terms::Kind;
pub(super) use terms::Term;

/// A position's integers are the variables from 0, and its value is the next one.
pub(super) const MOST_SLOTS: usize = 6;
/// The variables below this are for slots, values and a proof's own use.
const FIRST_FRESH: Var = 16;

/// The moves of one kind of position.
pub(super) struct Rule {
    pub kind: Kind,
    pub slots: usize,
    /// A slot holds its argument plus this.
    pub shift: u8,
    /// The positions that exist.
    pub domain: Formula,
    pub moves: Vec<Move>,
    pub faults: Vec<Fault>,
    pub span: Span,
}

/// One move for each solution of the guard, whose other variables are the position's slots.
pub(super) struct Move {
    pub guard: Formula,
    /// Moves come in the order of these.
    pub order: Vec<Rank>,
    /// Each part's kind, and the variables of its slots.
    pub parts: Vec<(usize, Vec<Var>)>,
    pub span: Span,
}

impl Move {
    /// Those of its parts' slots.
    pub fn variables(&self) -> impl Iterator<Item = Var> {
        self.parts.iter().flat_map(|(_, variables)| variables.iter().copied())
    }

    /// Between the position's slots and its parts'.
    pub fn relation(&self) -> Formula {
        let is_hidden = |counter: &Var| self.variables().all(|variable| variable != *counter);
        self.guard.for_some(counters(&self.order).into_iter().filter(is_hidden).collect())
    }
}

#[derive(Clone, Copy)]
pub(super) enum Rank {
    Step(u32),
    Counter(Var),
}

pub(super) fn counters(order: &[Rank]) -> Vec<Var> {
    order.iter().filter_map(|rank| if let Rank::Counter(counter) = rank { Some(*counter) } else { None }).collect()
}

/// What sorts the rounds of loops into their order.
pub(super) fn place(order: &[Rank], value: impl Fn(Var) -> IBig) -> Vec<IBig> {
    let number = |rank: &Rank| match rank {
        Rank::Step(step) => (*step).into(),
        Rank::Counter(counter) => value(*counter),
    };
    order.iter().map(number).collect()
}

/// What must have no solution, for the formulas to say what the code does.
pub(super) struct Fault {
    pub formula: Formula,
    pub reason: Diagnostic,
}

/// What is asked of a kind of position: the set of the lost ones, or the relation between each and its value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Need {
    pub kind: usize,
    pub is_value: bool,
    pub misere: bool,
}

/// What a `move`, a generator or an `assert` gives, for each solution of the path.
pub(super) struct Yielded {
    pub path: Formula,
    pub order: Vec<Rank>,
    pub term: Term,
    pub span: Span,
    /// The loop variables of a statement.
    pub axes: Vec<Term>,
}

pub(super) struct Reader<'a> {
    pub interpreter: Interpreter<'a>,
    reading: Rc<Reading>,
    pub kinds: IndexSet<Kind>,
    pub faults: Vec<Fault>,
    /// A statement's formulas name these by their numbers.
    pub needs: IndexSet<Need>,
    /// What a statement says the relation of a need is.
    pub claims: Vec<(Need, Formula)>,
    /// A statement's large bounds. As variables they share one count of digits, where as constants each would have its own.
    pub given: Vec<(Var, IBig)>,
    /// The numeration that its bit operations or powers need.
    pub base: Option<Numeration>,
    pub has_open_range: bool,
    /// The slots of a statement's loop variables. `None` in a rule.
    axes: Option<Vec<usize>>,
    /// For each variable that stands for an integer: all the variables of that integer, and what makes them so.
    definitions: HashMap<Var, (Vec<Var>, Formula)>,
    /// The counters of the comprehensions that are being gone through.
    in_use: Vec<Var>,
    fresh: Var,
    steps: u32,
    depth: usize,
    scope: Scope,
}

/// The state of one body of code.
struct Scope {
    bindings: HashMap<Variable, Binding>,
    /// Where this body runs at all.
    context: Formula,
    /// Where, within that, control has come to this point.
    path: Formula,
    order: Vec<Rank>,
    yielded: Vec<Yielded>,
    results: Vec<(Formula, Term)>,
    /// Where control has left by `return`, `break` and `continue`.
    exits: [Formula; 3],
    /// Whether this is inside a `move`, where naming a position that does not exist is no error.
    is_moving: bool,
}

#[derive(Clone)]
struct Binding {
    term: Term,
    /// The path and the length of the order where it was declared.
    path: Formula,
    depth: usize,
}

impl Scope {
    fn new(context: Formula, bindings: HashMap<Variable, Binding>) -> Self {
        let exits = std::array::from_fn(|_| false.into());
        Self {
            bindings,
            context,
            path: true.into(),
            order: Vec::new(),
            yielded: Vec::new(),
            results: Vec::new(),
            exits,
            is_moving: false,
        }
    }
}

fn parameters(arguments: impl IntoIterator<Item = Term>) -> HashMap<Variable, Binding> {
    let binding = |(slot, term)| (Variable::Local(slot), Binding { term, path: true.into(), depth: 0 });
    arguments.into_iter().enumerate().map(binding).collect()
}

fn refuse<T>(reason: &str) -> Result<T> {
    Err(Diagnostic::limit(reason))
}

impl<'a> Reader<'a> {
    pub fn new(interpreter: Interpreter<'a>, reading: Rc<Reading>) -> Self {
        Self {
            interpreter,
            reading,
            kinds: IndexSet::new(),
            faults: Vec::new(),
            needs: IndexSet::new(),
            claims: Vec::new(),
            given: Vec::new(),
            base: None,
            has_open_range: false,
            axes: None,
            definitions: HashMap::new(),
            in_use: Vec::new(),
            fresh: FIRST_FRESH,
            steps: 0,
            depth: 0,
            scope: Scope::new(true.into(), HashMap::new()),
        }
    }

    /// What the clauses of a generator or an `assert` give.
    pub fn statement(&mut self, body: &[Stmt], axes: Vec<usize>, frame: &Frame) -> Result<Vec<Yielded>> {
        self.compute_lets(Node::Block(body))?;
        self.axes = Some(axes);
        let outer = Node::Block(body).free_variables();
        let mut bindings = parameters(frame.slots.iter().cloned().map(Term::of));
        bindings.retain(|variable, _| outer.contains(variable));
        Ok(self.within(bindings, |reader| reader.block(body))?.1.yielded)
    }

    /// The rule of each kind that has been met, and of each that those lead to. A statement's faults are left in place.
    pub fn rules(&mut self) -> Result<Vec<Rule>> {
        self.axes = None;
        let kept = std::mem::take(&mut self.faults);
        let mut rules = Vec::new();
        while let Some(kind) = self.kinds.get_index(rules.len()).cloned() {
            let span = self.interpreter.program.game(kind.game).span;
            rules.push(self.rule(kind).map_err(|obstacle| obstacle.at(span))?);
        }
        self.faults = kept;
        Ok(rules)
    }

    fn rule(&mut self, kind: Kind) -> Result<Rule> {
        let game = self.interpreter.program.game(kind.game);
        if game.retired {
            return refuse("this game has been replaced");
        }
        game.nodes().try_for_each(|node| self.compute_lets(node))?;
        let mut slots = 0;
        let shift = self.reading.shift;
        let mut slot = || {
            slots += 1;
            &Linear::of(slots - 1) - &Linear::number(shift)
        };
        let arguments: Vec<Term> = kind.arguments.iter().map(|shape| shape.filled(&mut slot)).collect();
        let domain = self.existence(kind.game, &arguments)?;
        let (moves, _) = self.within(parameters(arguments), |reader| {
            reader.scope.path = domain.clone();
            reader.block(&game.body)?;
            let yielded = std::mem::take(&mut reader.scope.yielded);
            yielded.into_iter().map(|one| reader.moves(one)).collect::<Result<Vec<Vec<Move>>>>()
        })?;
        let faults = std::mem::take(&mut self.faults);
        Ok(Rule {
            kind,
            slots: slots as usize,
            shift,
            domain,
            moves: moves.into_iter().flatten().collect(),
            faults,
            span: game.span,
        })
    }

    /// Reads another body, which runs wherever control is now.
    fn within<T>(
        &mut self,
        bindings: HashMap<Variable, Binding>,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Scope)> {
        const DEEPEST: usize = 12;
        if self.depth == DEEPEST {
            return refuse("calls are nested too deeply to be written out");
        }
        let inner =
            Scope { is_moving: self.scope.is_moving, ..Scope::new(self.scope.context.and(&self.scope.path), bindings) };
        let outer = std::mem::replace(&mut self.scope, inner);
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        let inner = std::mem::replace(&mut self.scope, outer);
        Ok((outcome?, inner))
    }

    /// Reads code that runs only where the condition holds.
    fn under<T>(&mut self, condition: &Formula, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let narrower = self.scope.context.and(condition);
        let outer = std::mem::replace(&mut self.scope.context, narrower);
        let outcome = read(self);
        self.scope.context = outer;
        outcome
    }

    /// Demands that control never comes here with the condition true.
    pub fn forbid(&mut self, condition: &Formula, reason: &str, span: Span) {
        let formula = self.scope.context.and(&self.scope.path).and(condition);
        if formula.as_truth() != Some(false) {
            self.faults.push(Fault { formula, reason: Diagnostic::limit(reason).at(span) });
        }
    }

    fn demand(&mut self, base: Numeration) -> Result<()> {
        if *self.base.get_or_insert(base) == base { Ok(()) } else { refuse("this needs digits in two bases at once") }
    }

    fn variable(&mut self) -> Var {
        self.fresh += 1;
        self.fresh - 1
    }

    /// Constants are computed without any `let` that has no value yet, so the pure ones get theirs first.
    fn compute_lets(&self, code: Node) -> Result<()> {
        let Interpreter { program, globals, budget, .. } = self.interpreter;
        let helpers = program.functions_reached(code).into_iter().map(|id| Node::Block(&program.function(id).body));
        for variable in helpers.chain([code]).flat_map(Node::free_variables) {
            if let Variable::Global(id) = variable {
                drop(globals.withholding(Withheld::Impure, || self.interpreter.global(id)));
            }
        }
        budget.spend(0)
    }
}
