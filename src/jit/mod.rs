//! Native code for hot rules and loops, fused with memo tables of its own.

mod asking;
mod bounds;
mod deferred;
mod driver;
mod emit;
mod graph;
mod hot;
mod ir;
mod line;
mod listing;
mod lower;
mod machine_code;

mod pruned;
mod runtime;
mod sweep;
mod table;
mod tables;
mod types;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use crate::budget::{Budget, stack_pointer};
use crate::check::Program;
use crate::diagnostic::Result;
use crate::game::{Measure, Question};
use crate::search::Searcher;
use crate::value::{GameId, Value};

pub(crate) use pruned::{Crew, Invitation};
use runtime::Context;
pub(crate) use table::{Cells, Filled, Kernel, raw_cell, read_cell, write_cell};

/// Interpreted steps after which code is compiled. Compiling costs about as much as ten times this.
const HOT: u64 = 2000;

/// A view of the engine's parts, like `Searcher`.
pub(crate) struct Jit<'e> {
    searcher: Searcher<'e>,
    state: &'e State,
    context: &'e Context,
    theorems: &'e dyn Theorems,
    crew: &'e dyn Crew,
}

pub(crate) trait Theorems {
    /// Whether such positions must, for now, be searched as `--plain` does it. A boxed argument may hold any position.
    fn must_wait(&self, game: GameId, has_boxed_arguments: bool) -> bool;

    /// Whether a theorem answers the question for all positions with these fixed arguments, so that no table should.
    fn answer(&self, question: Question, fixed: &[Option<Value>]) -> bool;

    /// What fills a box of such positions faster than their rule, if all other arguments are integers.
    fn kernel(&self, question: Question, fixed: &[Option<Value>]) -> Option<Rc<dyn Kernel>>;

    /// The theorem that `answer` speaks of, if it can work from the other arguments as bare integers.
    fn formula(&self, question: Question, fixed: &[Option<Value>]) -> Option<Rc<dyn Formula>>;
}

/// Answers in normal play with no position built, which would cost more than the answer.
pub(crate) trait Formula {
    /// `None` leaves it to the usual roads.
    fn answer(&self, searcher: &Searcher, measure: Measure, numbers: &[i64]) -> Result<Option<i64>>;
}

/// All the compiled code and its tables.
pub(crate) struct State {
    hot: u64,
    /// Whether an outermost loop tells the budget how far it has come.
    reports_progress: bool,
    tables: RefCell<tables::Tables>,
    spots: RefCell<Vec<Rc<hot::Spot>>>,
    constants: lower::Constants,
    pruned: RefCell<pruned::Known>,
    /// How long a pruned search works alone before it asks for a partner.
    patience: Cell<Duration>,
    /// For normal and for misère play.
    graphs: [Cell<Option<Box<graph::Explored>>>; 2],
    /// How many drivers are running, one inside the other.
    nesting: Cell<usize>,
    context: Box<Context>,
}

impl State {
    /// `None` if the system refuses the memory to work in.
    pub fn new(budget: &Budget, eager: bool, reports_progress: bool) -> Option<Self> {
        Some(Self {
            hot: if eager { 0 } else { HOT },
            reports_progress,
            tables: RefCell::default(),
            spots: RefCell::default(),
            constants: lower::Constants::default(),
            pruned: RefCell::default(),
            patience: Cell::new(pruned::LEAST_PATIENCE),
            graphs: Default::default(),
            nesting: Cell::new(0),
            context: Context::new((budget.usable_memory() / 16).min(1 << 30) as usize)?,
        })
    }
}

/// Compiled functions recurse this deep before they leave it to the interpreter to find out why.
const CALL_STACK_BYTES: usize = 256 << 20;

impl<'e> Jit<'e> {
    pub fn new(searcher: Searcher<'e>, state: &'e State, theorems: &'e dyn Theorems, crew: &'e dyn Crew) -> Self {
        Self { searcher, state, context: &state.context, theorems, crew }
    }

    fn budget(&self) -> &'e Budget {
        self.searcher.interpreter.budget
    }

    fn program(&self) -> &'e Program {
        self.searcher.interpreter.program
    }

    /// Runs `job` with the context ready for compiled code, and then frees all that it allocated.
    #[inline]
    fn hosting<T>(&self, job: impl FnOnce() -> T) -> T {
        let context = self.context;
        let floor = stack_pointer().saturating_sub(CALL_STACK_BYTES).max(self.budget().stack_floor());
        let outer = (context.host.replace(std::ptr::from_ref(self) as i64), context.call_floor.replace(floor as i64));
        let marks = (context.arena.top.get(), context.pile.top.get(), context.deferred.borrow().len());
        let outcome = job();
        context.arena.release(marks.0);
        context.pile.top.set(marks.1);
        context.deferred.borrow_mut().truncate(marks.2);
        context.host.set(outer.0);
        context.call_floor.set(outer.1);
        outcome
    }
}
