//! Games where all but finitely many amounts may be taken. Their values climb periodically (Angela Siegel, 2005).
//!
//! Every heap more than `reach` below is an option. Let `base` be the mex of those. The future then depends only on
//! their values above `base`, and on the last `reach` values, all measured from `base`. When that state comes back,
//! all that follows comes back too, higher by the rise of `base`.

use std::collections::BTreeSet;

use super::heap_rule::HeapRule;
use crate::kernels::window::Window;

#[derive(Default)]
pub(super) struct AllBut {
    base: u32,
    above: BTreeSet<u32>,
    /// The values that the next heap's moves lead to, for each stretch of amounts.
    options: Vec<Window>,
    /// Each state seen at a power of two: its heap, its base, and its values above that.
    seen: Vec<(usize, u32, Vec<u32>)>,
}
impl AllBut {
    /// The next heap's value. If its state is a repeat: the heap of the earlier one, and the rise since.
    pub fn next(&mut self, rule: &HeapRule, values: &[u32], given: Option<u32>) -> (u32, Option<(usize, u32)>) {
        let heap = values.len();
        let reach = rule.reach() as usize;
        let floor = rule.floor as usize;
        if heap >= floor + reach && values[heap - reach] >= self.base {
            self.above.insert(values[heap - reach]);
        }
        while self.above.remove(&self.base) {
            self.base += 1;
        }
        if let Some(value) = given {
            return (value, None);
        }
        let value = self.mex(rule, values);
        if heap < floor + reach {
            return (value, None);
        }
        let is_same = |(from, base, above): &&(usize, u32, Vec<u32>)| {
            let then = values[from - reach..*from].iter().rev().chain(above).map(|value| value.checked_sub(*base));
            then.eq(values[heap - reach..].iter().rev().chain(&self.above).map(|value| value.checked_sub(self.base)))
        };
        let repeat = self.seen.iter().rfind(is_same).map(|(from, base, _)| (*from, self.base - base));
        if heap.is_power_of_two() {
            self.seen.push((heap, self.base, self.above.iter().copied().collect()));
        }
        (value, repeat)
    }

    fn mex(&mut self, rule: &HeapRule, values: &[u32]) -> u32 {
        let heap = values.len() as i128;
        self.options.resize_with(rule.takes.len(), Window::default);
        for (window, (first, last)) in self.options.iter_mut().zip(&rule.takes) {
            let start = (heap - last).max(rule.floor);
            let left = start as i64..(heap - first + 1).max(start) as i64;
            window.move_to(left, 1, |left| values.get(left as usize).copied());
        }
        let word = |index: usize| {
            self.options.iter().filter_map(|window| window.bits().get(index)).fold(0, |all, word| all | word)
        };
        let open = (self.base as usize / 64..).find(|index| word(*index) != u64::MAX).unwrap_or(0);
        64 * open as u32 + word(open).trailing_ones()
    }
}
