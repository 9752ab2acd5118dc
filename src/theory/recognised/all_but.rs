//! Games where all but finitely many amounts may be taken. Their values climb periodically (Angela Siegel, 2005).
//!
//! Every heap more than `reach` below is an option. Let `base` be the mex of those. The future then depends only on
//! their values above `base`, and on the last `reach` values, all measured from `base`. When that state comes back,
//! all that follows comes back too, higher by the rise of `base`.

use std::collections::BTreeSet;

use hashbrown::HashMap;

use super::heap_rule::HeapRule;

#[derive(Default)]
pub(super) struct AllBut {
    base: u32,
    above: BTreeSet<u32>,
    /// Each state seen at a power of two, with its heap and its base.
    seen: HashMap<Vec<Option<u32>>, (usize, u32)>,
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
        let near = rule
            .takes
            .iter()
            .flat_map(|(first, last)| *first as usize..=(*last as usize).min(reach))
            .filter(|take| heap >= floor + take);
        let options: BTreeSet<u32> = near.map(|take| values[heap - take]).collect();
        let value =
            (self.base..).find(|value| !self.above.contains(value) && !options.contains(value)).unwrap_or(self.base);
        if heap < floor + reach {
            return (value, None);
        }
        let state: Vec<Option<u32>> =
            values[heap - reach..].iter().chain(&self.above).map(|value| value.checked_sub(self.base)).collect();
        let repeat = self.seen.get(&state).map(|(from, base)| (*from, self.base - base));
        if heap.is_power_of_two() {
            self.seen.insert(state, (heap, self.base));
        }
        (value, repeat)
    }
}
