//! A set of values for each heap of a block, in the form that suits the values' size.

pub(super) const BLOCK: usize = 64;

pub(super) trait Sets {
    /// A value in the form that is quickest to add.
    type Code: Copy;
    /// All values must be below this.
    const VALUES: u32;

    fn new() -> Self;
    fn code(value: u32) -> Self::Code;
    fn add(&mut self, lane: usize, value: Self::Code);

    /// For each distance, adds the block of values that starts so far before the end of `earlier`.
    fn gather(&mut self, earlier: &[Self::Code], distances: &[usize]);

    /// The mex of a set with no value above `largest`. It leaves the set empty.
    fn take_mex(&mut self, lane: usize, largest: u32) -> u32;
}

#[inline(always)]
fn block_at<T>(earlier: &[T], distance: usize) -> &[T; BLOCK] {
    earlier[earlier.len() - distance..].first_chunk().expect("the distance is at least a block")
}

pub(super) struct Bits([u32; BLOCK]);

impl Sets for Bits {
    type Code = u32;
    const VALUES: u32 = u32::BITS;

    fn new() -> Self {
        Self([0; BLOCK])
    }

    #[inline(always)]
    fn code(value: u32) -> u32 {
        1 << value
    }

    #[inline(always)]
    fn add(&mut self, lane: usize, bit: u32) {
        self.0[lane] |= bit;
    }

    #[inline(always)]
    fn gather(&mut self, earlier: &[u32], distances: &[usize]) {
        // A copy can stay in registers.
        let mut sets = self.0;
        for distance in distances {
            let bits = block_at(earlier, *distance);
            for lane in 0..BLOCK {
                sets[lane] |= bits[lane];
            }
        }
        self.0 = sets;
    }

    #[inline(always)]
    fn take_mex(&mut self, lane: usize, _: u32) -> u32 {
        std::mem::take(&mut self.0[lane]).trailing_ones()
    }
}

/// Four words for each set, which are one vector. Adding to it stores nothing, and so no load waits for a store.
pub(super) struct WideBits([[u64; 4]; BLOCK]);

static ONLY: [[u64; 4]; 256] = {
    let mut sets = [[0; 4]; 256];
    let mut value = 0;
    while value < 256 {
        sets[value][value / 64] = 1 << (value % 64);
        value += 1;
    }
    sets
};

#[inline(always)]
fn unite(set: &mut [u64; 4], value: u8) {
    let only = &ONLY[usize::from(value)];
    *set = [set[0] | only[0], set[1] | only[1], set[2] | only[2], set[3] | only[3]];
}

impl Sets for WideBits {
    type Code = u8;
    const VALUES: u32 = 256;

    fn new() -> Self {
        Self([[0; 4]; BLOCK])
    }

    #[inline(always)]
    fn code(value: u32) -> u8 {
        value as u8
    }

    #[inline(always)]
    fn add(&mut self, lane: usize, value: u8) {
        unite(&mut self.0[lane], value);
    }

    #[inline(always)]
    fn gather(&mut self, earlier: &[u8], distances: &[usize]) {
        const IN_REGISTERS: usize = 8;
        // So many blocks stay in the nearest cache while each group of lanes goes through them.
        for distances in distances.chunks(128) {
            for group in 0..BLOCK / IN_REGISTERS {
                let stored = &mut self.0.as_chunks_mut::<IN_REGISTERS>().0[group];
                let mut sets = *stored;
                for distance in distances {
                    let values = &block_at(earlier, *distance).as_chunks::<IN_REGISTERS>().0[group];
                    for lane in 0..IN_REGISTERS {
                        unite(&mut sets[lane], values[lane]);
                    }
                }
                *stored = sets;
            }
        }
    }

    #[inline(always)]
    fn take_mex(&mut self, lane: usize, _: u32) -> u32 {
        let set = std::mem::take(&mut self.0[lane]);
        let word = set.iter().position(|word| *word != u64::MAX).unwrap_or(3);
        64 * word as u32 + set[word].trailing_ones()
    }
}

/// A byte for each value. The padding keeps the sets from sharing the same few places in the cache.
pub(super) struct Flags(Vec<u8>);

const FLAGS: usize = 1 << 16;
const SET_BYTES: usize = FLAGS + 8 * 64 + 64;

impl Flags {
    #[inline(always)]
    fn sets(&mut self) -> &mut [[u8; SET_BYTES]] {
        self.0.as_chunks_mut().0
    }
}

impl Sets for Flags {
    type Code = u16;
    const VALUES: u32 = FLAGS as u32;

    fn new() -> Self {
        Self(vec![0; BLOCK * SET_BYTES])
    }

    #[inline(always)]
    fn code(value: u32) -> u16 {
        value as u16
    }

    #[inline(always)]
    fn add(&mut self, lane: usize, value: u16) {
        self.sets()[lane][usize::from(value)] = 1;
    }

    #[inline(always)]
    fn gather(&mut self, earlier: &[u16], distances: &[usize]) {
        // So many sets stay in the nearest cache together.
        const GROUP: usize = 8;
        for (group, sets) in self.sets().as_chunks_mut::<GROUP>().0.iter_mut().enumerate().take(BLOCK / GROUP) {
            for distance in distances {
                let values = &block_at(earlier, *distance).as_chunks::<GROUP>().0[group];
                for lane in 0..GROUP {
                    sets[lane][usize::from(values[lane])] = 1;
                }
            }
        }
    }

    #[inline(always)]
    fn take_mex(&mut self, lane: usize, largest: u32) -> u32 {
        let words = self.sets()[lane].as_chunks_mut::<8>().0;
        let mut mex = 0;
        for word in words.iter() {
            let flags = ((u64::from_le_bytes(*word) * 0xFF).trailing_ones()) / 8;
            mex += flags;
            if flags < 8 {
                break;
            }
        }
        words[..largest as usize / 8 + 1].fill([0; 8]);
        mex
    }
}
