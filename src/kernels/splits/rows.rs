//! The heaps' values forwards and backwards, so that a heap's splits are two slices side by side.

use std::ops::{BitXor, Range};

/// A block is a few vectors, so that the branch after it is a small part of the work.
const BLOCK: usize = 256;

/// An integer just wide enough for the values so far. The narrower, the more of them a vector holds.
pub(super) trait Lane: Copy + Default + Ord + BitXor<Output = Self> + Into<u32> {
    fn narrow(value: u32) -> Self;

    #[inline(always)]
    fn index(self) -> usize {
        self.into() as usize
    }
}

macro_rules! lane {
    ($($integer:ty),*) => {$(
        impl Lane for $integer {


            #[inline(always)]
            fn narrow(value: u32) -> Self {
                value as Self
            }
        }
    )*};
}
lane!(u8, u16, u32);

#[derive(Clone, Copy)]
pub(super) struct Part {
    pub heap: u32,
    pub value: u32,
}

#[derive(Default)]
pub(super) struct Rows<T> {
    forward: Vec<T>,
    /// Filled from its end.
    backward: Vec<T>,
}

impl<T: Lane> Rows<T> {
    pub fn of(values: &[u32]) -> Self {
        let mut rows = Self::default();
        values.iter().for_each(|value| rows.push(*value));
        rows
    }

    #[inline]
    pub fn push(&mut self, value: u32) {
        let count = self.forward.len();
        if count == self.backward.len() {
            let mut longer = vec![T::default(); 2 * count + 64];
            longer[count + 64..].copy_from_slice(&self.backward);
            self.backward = longer;
        }
        let place = self.backward.len() - 1 - count;
        self.backward[place] = T::narrow(value);
        self.forward.push(T::narrow(value));
    }

    /// The values of the heaps from this one down to 0.
    #[inline(always)]
    fn down_from(&self, heap: usize) -> &[T] {
        &self.backward[self.backward.len() - 1 - heap..]
    }

    #[inline(always)]
    pub fn run_from<const COUNT: usize>(&self, heap: usize) -> &[T; COUNT] {
        self.forward[heap..].first_chunk().expect("these heaps are known")
    }

    /// The values of the parts of these sizes, and of what each leaves of the total.
    #[inline(always)]
    pub fn pairs(&self, total: usize, sizes: Range<usize>) -> Pairs<'_, T> {
        let first = sizes.start;
        let count = sizes.len();
        Pairs(&self.forward[first..][..count], &self.down_from(total - first)[..count])
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pairs<'a, T>(&'a [T], &'a [T]);

impl<T: Lane> Pairs<'_, T> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn mark(self, marks: &mut [u8]) {
        for place in 0..self.0.len().min(self.1.len()) {
            marks[(self.0[place] ^ self.1[place]).index()] = 1;
        }
    }

    /// About how far along the first pair with this xor is.
    #[inline(always)]
    pub fn find(self, wanted: T) -> Option<usize> {
        // Iterator adapters are avoided here: one that is not inlined would be compiled without the vector instructions.
        #[inline(always)]
        fn holds<T: Lane>(ours: &[T], theirs: &[T], wanted: T) -> bool {
            let mut least = T::narrow(1);
            for lane in 0..ours.len().min(theirs.len()) {
                least = least.min(ours[lane] ^ theirs[lane] ^ wanted);
            }
            least == T::default()
        }
        let mut done = 0;
        while let (Some(ours), Some(theirs)) =
            (self.0[done..].first_chunk::<BLOCK>(), self.1[done..].first_chunk::<BLOCK>())
        {
            if holds(ours, theirs, wanted) {
                return Some(done);
            }
            done += BLOCK;
        }
        let found = match (self.0.last_chunk::<BLOCK>(), self.1.last_chunk::<BLOCK>()) {
            (Some(ours), Some(theirs)) => holds(ours, theirs, wanted),
            _ => holds(self.0, self.1, wanted),
        };
        found.then_some(done)
    }
}
