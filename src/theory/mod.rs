//! The theorems: one file each, with its conditions and its source.
//!
//! Each gives `None` where it does not hold, and lists moves in the order of the rule.

pub(crate) mod binary_table;
pub(crate) mod closed;
pub(crate) mod every;
pub(crate) mod misere;
pub(crate) mod misere_nim;
pub(crate) mod recognised;

use dashu_int::IBig;

/// A length of play as a measure. In normal play, the first player wins exactly the games of odd length.
fn normal_length(length: IBig) -> IBig {
    (&length << 1) + (length & 1)
}
