//! Number functions that are too long to write into the code. Those that give a list leave it in `scratch`.

use smallvec::SmallVec;

use super::FAILED;
use super::callout::give;
use super::sequences::build;
use crate::builtins::{self, number_theory};
use crate::check::tree::BinaryOp;
use crate::native::Native;
use crate::native::types::Type;
use crate::value::{Value, integer};

pub(in crate::native) extern "C" fn power(native: &Native, base: i64, exponent: i64) -> i64 {
    integer::small(BinaryOp::Power, base, exponent).map_or(FAILED, |power| native.context.give(&[power]))
}

pub(in crate::native) extern "C" fn isqrt(_: &Native, number: i64) -> i64 {
    number.checked_isqrt().unwrap_or(FAILED)
}

pub(in crate::native) extern "C" fn gcd(_: &Native, a: i64, b: i64) -> i64 {
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a.try_into().unwrap_or(FAILED)
}

pub(in crate::native) extern "C" fn nim_mul(_: &Native, a: i64, b: i64) -> i64 {
    if a < 0 || b < 0 { FAILED } else { builtins::nim_mul(a as u64, b as u64).try_into().unwrap_or(FAILED) }
}

pub(in crate::native) extern "C" fn is_prime(native: &Native, number: i64) -> i64 {
    number_theory::is_prime(&(number.max(0) as u64).into(), native.budget()).map_or(FAILED, i64::from)
}

fn list(native: &Native, items: &[i64]) -> i64 {
    match build(native, items.len(), |words| words.copy_from_slice(items)) {
        FAILED => FAILED,
        address => native.context.give(&[address, items.len() as i64]),
    }
}

pub(in crate::native) extern "C" fn primes(native: &Native, limit: i64) -> i64 {
    let Ok((all, count)) = number_theory::primes(limit.max(0) as usize, native.budget()) else { return FAILED };
    let status = give(native, Value::List(all), &Type::list(Type::Int));
    native.context.scratch[1].set(count as i64);
    status
}

fn prime_factors(native: &Native, number: i64) -> Option<SmallVec<[i64; 32]>> {
    let (number, mut factors) = (u64::try_from(number).ok().filter(|number| *number > 0)?, SmallVec::new());
    if !number_theory::small_factors(number, native.budget(), |prime| factors.push(prime.into())).ok()? {
        let large = number_theory::factors(number.into(), native.budget()).ok()?;
        factors.extend(large.into_iter().filter_map(|factor| i64::try_from(factor).ok()));
    }
    Some(factors)
}

pub(in crate::native) extern "C" fn factors(native: &Native, number: i64) -> i64 {
    prime_factors(native, number).map_or(FAILED, |factors| list(native, &factors))
}

pub(in crate::native) extern "C" fn divisors(native: &Native, number: i64, ascending: i64) -> i64 {
    let Some(factors) = prime_factors(native, number) else {
        return if number == 0 { list(native, &[]) } else { FAILED };
    };
    let count: usize = factors.chunk_by(|a, b| a == b).map(|equal| equal.len() + 1).product();
    let address = build(native, count, |divisors| {
        let mut known = 1;
        divisors[0] = 1;
        for equal in factors.chunk_by(|a, b| a == b) {
            (0..known * equal.len()).for_each(|index| divisors[known + index] = divisors[index] * equal[0]);
            known *= equal.len() + 1;
        }
        if ascending != 0 {
            divisors.sort_unstable();
        }
    });
    if address == FAILED { FAILED } else { native.context.give(&[address, count as i64]) }
}

pub(in crate::native) extern "C" fn digits(native: &Native, mut number: i64, base: i64) -> i64 {
    if number < 0 || base < 2 {
        return FAILED;
    }
    let (mut digits, mut start) = ([0; 64], 64);
    while number > 0 || start == 64 {
        start -= 1;
        (digits[start], number) = if base == 10 { (number % 10, number / 10) } else { (number % base, number / base) };
    }
    list(native, &digits[start..])
}
